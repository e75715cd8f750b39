import { group } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { groupIdsOf } from '../../course/groups.ts';
import type { Id, Topic } from '../../course/record.ts';

/** Bounds the work for a student to whom nearly everything is closed. */
const LONGEST_SEARCH = 2000;

/**
 * Sorts things onto a shelf for each group and one for the class, keeping their order, so that a
 * student's search never passes through other groups' discussions.
 */
export function shelve<T>(
  course: Course,
  items: Iterable<T>,
  topicOf: (item: T) => Topic,
): (studentId: Id) => T[][] {
  const shelves = group(items, (item) => topicOf(item).group?.id ?? null);
  return (studentId) =>
    groupIdsOf(course, studentId).flatMap((id) => {
      const shelf = shelves.get(id);
      return shelf ? [shelf] : [];
    });
}

type Take<T> = (shelf: readonly T[], count: number, accepts: (item: T) => boolean) => T[];

function search<T>(start: number, ...[shelf, count, accepts]: Parameters<Take<T>>): [T[], number] {
  const taken: T[] = [];
  const end = start + Math.min(shelf.length, LONGEST_SEARCH);
  let position = start;
  for (; position < end && taken.length < count; position++) {
    const item = shelf[position % shelf.length]!;
    if (accepts(item)) taken.push(item);
  }
  return [taken, position];
}

/** The first `count` acceptable items. */
export function takeFirst<T>(...request: Parameters<Take<T>>): T[] {
  return search(0, ...request)[0];
}

/** Deals each shelf round and round like a pack of cards, so that everything on it is seen. */
export function dealer<T>(): Take<T> {
  const positions = new Map<readonly T[], number>();
  return (shelf, count, accepts) => {
    const [taken, position] = search(positions.get(shelf) ?? 0, shelf, count, accepts);
    positions.set(shelf, position);
    return taken;
  };
}
