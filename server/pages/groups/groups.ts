import { sort } from 'd3-array';
import { balancedGroups, beaconOf } from '../../analysis/groups/beacon.ts';
import type { Peer } from '../../analysis/groups/beacon.ts';
import { isIsolated, wellConnectedIds } from '../../analysis/groups/connection.ts';
import type { Staff } from '../scope/staff.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { scoped } from '../scope/scope.ts';

export type GroupCandidate = Peer & PersonView & { place: number };

export interface ProposedGroup {
  name: string;
  members: GroupCandidate[];
}

interface Class {
  /** Ordered by name. */
  members: GroupCandidate[];
  beacon: readonly number[];
  groupsBySize: Map<number, ProposedGroup[]>;
}

const keptFor = scoped((): { made?: Class } => ({}));

/** The students in the reader's scope, as the beacon sees them. */
export function classOf({ course, results, scope }: Staff): Class {
  const kept = keptFor(scope);
  if (kept.made) return kept.made;
  const members = scope.students.flatMap((student, place): GroupCandidate[] => {
    const result = results.get(student.id);
    if (!result) return [];
    const standing = {
      embedding: result.embedding,
      wellConnected: wellConnectedIds(course).has(student.id),
      isolated: isIsolated(result),
      goalSetter: result.goalClass === 'setter',
    };
    return [{ ...personView(student), ...standing, place }];
  });
  return (kept.made = { members, beacon: beaconOf(members), groupsBySize: new Map() });
}

/** Groups and members go by name. The order of dealing would tell students who is isolated. */
export function groupsOf(staff: Staff, size: number): ProposedGroup[] {
  const { members, beacon, groupsBySize } = classOf(staff);
  const known = groupsBySize.get(size);
  if (known) return known;
  const dealt = balancedGroups(members, size, beacon).map((group) => sort(group, (m) => m.place));
  // Files made for two sections can then be imported into one group set.
  const prefix = staff.scope.filter ? `${staff.scope.filter.name}: ` : '';
  const groups = sort(dealt, (group) => group[0]?.place).map((group, index) => ({
    name: `${prefix}Group ${index + 1}`,
    members: group,
  }));
  groupsBySize.set(size, groups);
  return groups;
}
