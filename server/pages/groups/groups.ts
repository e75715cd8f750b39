import { setImmediate } from 'node:timers/promises';
import { sort } from 'd3-array';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import { balancedGroups, beaconOf } from '../../analysis/groups/beacon.ts';
import type { Peer } from '../../analysis/groups/beacon.ts';
import { isIsolated } from '../../analysis/groups/connection.ts';
import { memo } from '../../course/memo.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Scope } from '../scope/scope.ts';
import { loadWorkingTimes } from '../scope/working-times.ts';

export type GroupCandidate = Peer & PersonView & { place: number; workingTimes: WorkingTime[] };

export interface ProposedGroup {
  name: string;
  members: GroupCandidate[];
}

interface GroupPool {
  /** Ordered by name. */
  members: GroupCandidate[];
  beacon: readonly number[];
  /** Of the filter, so that files made for two sections can be imported into one group set. */
  namePrefix: string;
}

/** The students in the reader's scope, as the beacon sees them. */
export const poolOf = memo(async (scope: Scope): Promise<GroupPool> => {
  const details = await loadManyDetails(scope.source, scope.ids, ['embedding']);
  const workingTimes = await loadWorkingTimes(scope);
  const members = scope.students.flatMap((student, place): GroupCandidate | [] => {
    const summary = scope.summaries.get(student.id);
    if (!summary) return [];
    return {
      place,
      workingTimes: workingTimes.get(student.id) ?? [],
      embedding: details.get(student.id)?.embedding ?? null,
      wellConnected: summary.wellConnected,
      isolated: isIsolated(summary),
      goalSetter: summary.goalClass === 'setter',
      ...personView(student),
    };
  });
  return {
    members,
    beacon: beaconOf(members),
    namePrefix: scope.filter ? `${scope.filter.name}: ` : '',
  };
});

/** Groups and members go by name. The order of placing would tell students who is isolated. */
export const groupsIn = memo(
  async ({ members, beacon, namePrefix }: GroupPool, size: number): Promise<ProposedGroup[]> => {
    // In a large class this is too slow to share a turn of the event loop with loading or drawing.
    await setImmediate();
    const groups = balancedGroups(members, size, beacon).map((group) =>
      group.sort((a, b) => a.place - b.place),
    );
    await setImmediate();
    return sort(groups, (group) => group[0]?.place).map((group, index) => ({
      name: `${namePrefix}Group ${index + 1}`,
      members: group,
    }));
  },
);
