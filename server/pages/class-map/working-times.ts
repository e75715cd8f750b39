import { groups, sort } from 'd3-array';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import type { Id, Person } from '../../course/record.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';

const NAMED = 8;

export interface WorkingTimeRow {
  time: WorkingTime;
  count: number;
  /** The first few. */
  students: PersonView[];
}

/** Each student once, under the narrowest time that is true of them. The commonest time comes first. */
export function listByWorkingTime(
  students: Person[],
  workingTimes: Map<Id, WorkingTime[]>,
): WorkingTimeRow[] {
  const rows = groups(students, ({ id }) => workingTimes.get(id)?.[0]).flatMap(([time, alike]) =>
    time ? { time, count: alike.length, students: alike.slice(0, NAMED).map(personView) } : [],
  );
  return sort(rows, ({ count }) => -count);
}
