import { bisector } from 'd3-array';
import { DateTime } from 'luxon';
import { derived } from './course.ts';
import type { Course } from './course.ts';
import { isStudent } from './people.ts';
import { WEEK } from './time.ts';
import type { Span, Time } from './time.ts';

/** A stated start this long before the first student activity belongs to some other term. */
const LONGEST_SILENT_START = 6 * WEEK;
const LONGEST_TERM = 60 * WEEK;

export interface Term {
  startAt: Time;
  /** Null when no believable end is known. */
  endAt: Time | null;
}

/** The instructor's dates, else the source's where believable, else the first student activity. */
export const termOf = derived((course): Term => {
  const { calendar, settings, asOf } = course;
  const firstActivity = Math.min(
    course.posts.find((post) => isStudent(course, post.authorId))?.createdAt ?? asOf,
    course.events.find((event) => isStudent(course, event.actorId))?.at ?? asOf,
  );
  const statedStart = calendar.startAt ?? -Infinity;
  const startAt =
    settings.startAt ??
    (statedStart >= firstActivity - LONGEST_SILENT_START ? statedStart : firstActivity);
  const statedEnd = calendar.endAt ?? Infinity;
  const believable = statedEnd > startAt && statedEnd - startAt <= LONGEST_TERM;
  return { startAt, endAt: settings.endAt ?? (believable ? statedEnd : null) };
});

/** Monday to Monday in the course's time zone, from the term's start to the as-of time or its end. */
export const weeksOf = derived((course): Span[] => {
  const { startAt, endAt } = termOf(course);
  const last = Math.min(course.asOf, endAt ?? Infinity);
  const weeks: Span[] = [];
  let monday = DateTime.fromMillis(startAt, { zone: course.calendar.timeZone }).startOf('week');
  do {
    const next = monday.plus({ weeks: 1 });
    weeks.push({ from: monday.toMillis(), to: next.toMillis() });
    monday = next;
  } while (monday.toMillis() <= last);
  return weeks;
});

const byEnd = bisector((week: Span) => week.to);

/** The index in `weeksOf` of the week that holds `at`, or -1 outside the term. */
export function weekIndexAt(course: Course, at: Time): number {
  const weeks = weeksOf(course);
  const index = byEnd.right(weeks, at);
  return at >= (weeks[index]?.from ?? Infinity) ? index : -1;
}
