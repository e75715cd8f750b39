import { group } from 'd3-array';
import type { CourseOutline } from '../../course/course.ts';
import { groupIdsOf } from '../../course/groups.ts';
import type { Id, Topic } from '../../course/record.ts';
import { MOST_THREADS_SEARCHED } from './thresholds.ts';

/**
 * Splits items into a list for each group and one for the class, keeping their order, so that a
 * student's search never passes through other groups' discussions.
 */
export function listsByGroup<T>(
  course: CourseOutline,
  items: Iterable<T>,
  topicOf: (item: T) => Topic,
): (studentId: Id) => T[][] {
  const lists = group(items, (item) => topicOf(item).group?.id ?? null);
  return (studentId) => groupIdsOf(course, studentId).map((id) => lists.get(id) ?? []);
}

/** Offers a list's items to `take` until it has taken `count`. */
export type ListSearch<T> = (list: readonly T[], count: number, take: (item: T) => boolean) => void;

/** Searches from `start`, and round the end. Gives the position at which it stopped. */
export function search<T>(
  list: readonly T[],
  count: number,
  take: (item: T) => boolean,
  start = 0,
): number {
  const end = start + Math.min(list.length, MOST_THREADS_SEARCHED);
  let position = start;
  for (let taken = 0; position < end && taken < count; position++) {
    if (take(list[position % list.length]!)) taken++;
  }
  return position;
}

/** Each search of a list goes on where the last one stopped, so that every item has its turn. */
export function roundRobin<T>(): ListSearch<T> {
  const positions = new Map<readonly T[], number>();
  return (list, count, take) => {
    positions.set(list, search(list, count, take, positions.get(list)));
  };
}
