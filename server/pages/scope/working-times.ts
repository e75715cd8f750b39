import { loadSurvey } from '../../actions/published/load.ts';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import type { Scope } from './scope.ts';

/** When each student in scope works, as of the last nightly analysis. Many have no usual time. */
export const loadWorkingTimes = memo(async (scope: Scope): Promise<Map<Id, WorkingTime[]>> => {
  const students = (await loadSurvey(scope.source, 'workingTimes')) ?? [];
  return new Map(
    students.filter(({ id }) => scope.ids.has(id)).map(({ id, times }) => [id, times]),
  );
});
