import { sort } from 'd3-array';
import { balancedGroups, beaconOf } from '../../analysis/groups/beacon.ts';
import type { Peer } from '../../analysis/groups/beacon.ts';
import { isIsolated, wellConnectedIds } from '../../analysis/groups/connection.ts';
import { memo } from '../../course/memo.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Scope } from '../scope/whole-course.ts';
import type { Staff } from '../scope/whole-course.ts';

export type GroupCandidate = Peer & PersonView & { place: number };

export interface ProposedGroup {
  name: string;
  members: GroupCandidate[];
}

interface Class {
  /** Ordered by name. */
  members: GroupCandidate[];
  beacon: readonly number[];
}

/** The students in the reader's scope, as the beacon sees them. */
export function classOf({ results, scope }: Staff): Class {
  return classesOf(results)(scope);
}

const classesOf = memo((results: Staff['results']) =>
  memo((scope: Scope): Class => {
    const { course } = scope;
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
    return { members, beacon: beaconOf(members) };
  }),
);

export function groupsOf(staff: Staff, size: number): ProposedGroup[] {
  // Files made for two sections can then be imported into one group set.
  const prefix = staff.scope.filter ? `${staff.scope.filter.name}: ` : '';
  return groupsIn(classOf(staff), size, prefix);
}

/** Groups and members go by name. The order of dealing would tell students who is isolated. */
const groupsIn = memo(
  ({ members, beacon }: Class, size: number, prefix: string): ProposedGroup[] => {
    const dealt = balancedGroups(members, size, beacon).map((group) => sort(group, (m) => m.place));
    return sort(dealt, (group) => group[0]?.place).map((group, index) => ({
      name: `${prefix}Group ${index + 1}`,
      members: group,
    }));
  },
);
