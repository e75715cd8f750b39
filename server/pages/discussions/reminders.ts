import { isOpenTo } from '../../course/audience.ts';
import type { Owed } from '../../course/progress.ts';
import type { Staff } from '../scope/staff.ts';
import type { GridRow, Grid } from './grid.ts';

/** Those who owe it and can still post. Nobody owes anything until there is a requirement. */
export function toRemind(
  { course, now }: Staff,
  { requirement, students }: Grid,
  owes: Owed,
): GridRow[] {
  if (!requirement) return [];
  return students[owes].filter(({ student, progress }) =>
    isOpenTo(course, progress.topic, student, now),
  );
}
