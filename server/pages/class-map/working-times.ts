import { groups, sort } from 'd3-array';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import type { Id, Person } from '../../course/record.ts';
import { profilePath } from '../format/person.ts';

export interface WorkingTimeRow {
  time: WorkingTime;
  students: { href: string; name: string }[];
}

/** Each student once, under the narrowest time that is true of them. The commonest time comes first. */
export function listByWorkingTime(
  students: Person[],
  workingTimes: Map<Id, WorkingTime[]>,
): WorkingTimeRow[] {
  const rows = groups(students, ({ id }) => workingTimes.get(id)?.[0]).flatMap(([time, alike]) =>
    time ? { time, students: alike.map(({ id, name }) => ({ href: profilePath(id), name })) } : [],
  );
  return sort(rows, (row) => -row.students.length);
}
