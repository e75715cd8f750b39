import { bisector } from 'd3-array';
import { eventsBesidePosts, isReceived } from '../../course/activities.ts';
import type { Course } from '../../course/course.ts';
import { exchangesByStudent } from '../../course/exchanges.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { memo } from '../../course/memo.ts';
import { everyStudentOf } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { isWritingAction, writingsByStudent } from '../../course/writings.ts';
import type { Writing } from '../../course/writings.ts';

/** What one student did and received, whatever the source. Each list is oldest first. */
export interface Timeline {
  student: Person;
  wrote: Writing[];
  /** Both of the next two. */
  exchanges: Exchange[];
  gave: Exchange[];
  received: Exchange[];
  /** Any other sign that they were in the course. */
  seenAt: Time[];
}

/** Every student, the dropped included, ordered by id. */
export const timelinesOf = memo((course: Course): Map<Id, Timeline> => {
  const timelines = new Map(
    everyStudentOf(course).map((student): [Id, Timeline] => {
      const { id } = student;
      const wrote = writingsByStudent(course).get(id)!;
      const exchanges = exchangesByStudent(course).get(id)!;
      const gave = exchanges.filter(({ fromId }) => fromId === id);
      const received = exchanges.filter(({ toId }) => toId === id);
      return [id, { student, wrote, exchanges, gave, received, seenAt: [] }];
    }),
  );
  for (const { actorId, action, at } of eventsBesidePosts(course)) {
    const seenAt = timelines.get(actorId)?.seenAt;
    if (!seenAt || isReceived(action) || isWritingAction(action)) continue;
    if (at - (seenAt.at(-1) ?? -Infinity) >= HOUR) seenAt.push(at);
  }
  for (const { student, seenAt } of timelines.values()) {
    seenAt.push(...(student.visits ?? []));
    seenAt.sort((a, b) => a - b);
  }
  return timelines;
});

const byTime = bisector((item: { at: Time }) => item.at);

/** The items after `from`, up to and including `to`. */
export function between<T extends { at: Time }>(items: T[], from: Time, to: Time): T[] {
  return items.slice(byTime.right(items, from), byTime.right(items, to));
}

/** The last time that they were known to be in the course. */
export function lastSignOf({ wrote, seenAt }: Timeline): Time {
  return Math.max(wrote.at(-1)?.at ?? -Infinity, seenAt.at(-1) ?? -Infinity);
}
