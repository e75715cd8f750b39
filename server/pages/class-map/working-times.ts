import { groups, sort } from 'd3-array';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import { memo } from '../../course/memo.ts';
import { profilePath } from '../format/person.ts';
import type { Scope } from '../scope/scope.ts';
import { loadWorkingTimes } from '../scope/working-times.ts';

/** Under each time, until the reader asks for the rest. */
const MOST_NAMED = 30;

export interface WorkingTimeRow {
  time: WorkingTime;
  count: number;
  students: { href: string; name: string }[];
  isChosen: boolean;
}

const byWorkingTime = memo(async (scope: Scope) => {
  const workingTimes = await loadWorkingTimes(scope);
  const rows = groups(scope.students, ({ id }) => workingTimes.get(id)?.[0]).flatMap(
    ([time, alike]) => (time ? { time, alike } : []),
  );
  return sort(rows, ({ alike }) => -alike.length);
});

/** Each student once, under the narrowest time that is true of them. The commonest time comes first. */
export async function listByWorkingTime(scope: Scope, chosen: string): Promise<WorkingTimeRow[]> {
  return (await byWorkingTime(scope)).map(({ time, alike }) => ({
    time,
    count: alike.length,
    students: alike
      .slice(0, time === chosen ? undefined : MOST_NAMED)
      .map(({ id, name }) => ({ href: profilePath(id), name })),
    isChosen: time === chosen,
  }));
}
