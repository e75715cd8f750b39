import type { Paths } from '../../analysis/paths/learn.ts';
import type { Id } from '../../course/record.ts';

/** What a student's active weeks were about. `week` is an index in `weeksOf`. */
export function pathInWords(paths: Paths, studentId: Id): { week: number; label: string }[] {
  if (paths.status !== 'learned') return [];
  const path = paths.students.find(({ id }) => id === studentId);
  return (path?.steps ?? []).map(({ week, state }) => ({
    week,
    label: paths.states[state]?.name ?? '',
  }));
}
