import { bisector, sort } from 'd3-array';
import { DateTime } from 'luxon';
import { isReceived } from './activities.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { studentsOf } from './people.ts';
import type { Id } from './record.ts';
import { WEEK } from './time.ts';
import type { Span, Time } from './time.ts';

const { max, min } = Math;

/** A stated start this long before the class got going belongs to some other term. */
const LONGEST_SILENT_START = 6 * WEEK;
/** Unless the stated dates make a term no longer than this, and hold that moment. */
const USUAL_TERM = 26 * WEEK;
const LONGEST_TERM = 60 * WEEK;
/** The class has got going once this share of its active students have shown up. */
const QUORUM = 0.1;
/** Earlier activity that is followed by a silence this long is a stray. */
const STRAY_SILENCE = 3 * WEEK;
/** A stated date is wrong when this share of the class is active this far outside it. */
const OUTSIDE = { share: 1 / 3, by: 3 * WEEK };

export interface Term {
  startAt: Time;
  /** Null when no believable end is known. */
  endAt: Time | null;
}

/** The instructor's dates, else the source's where believable, else when the class got going. */
export const termOf = memo((course: Course): Term => {
  const { calendar, settings, asOf } = course;
  const spans = spansOf(course);
  const isWrong = (isOutside: (span: Span) => boolean): boolean =>
    spans.filter(isOutside).length > max(1, studentsOf(course).length * OUTSIDE.share);
  const underwayAt = underwayFrom(course, spans) ?? asOf;

  const [statedStart, statedEnd] = [calendar.startAt ?? -Infinity, calendar.endAt ?? Infinity];
  const isEarly =
    statedStart < underwayAt - LONGEST_SILENT_START &&
    (statedEnd - statedStart > USUAL_TERM || statedEnd < underwayAt);
  const isLate = isWrong(({ from }) => from < statedStart - OUTSIDE.by);
  const startAt = settings.startAt ?? (isEarly || isLate ? underwayAt : statedStart);

  const believable =
    statedEnd > startAt &&
    statedEnd - startAt <= LONGEST_TERM &&
    !isWrong(({ to }) => to > statedEnd + OUTSIDE.by);
  return { startAt, endAt: settings.endAt ?? (believable ? statedEnd : null) };
});

/** Visits what today's students did until `last`. An earlier class's activity is passed over. */
function forEachAct(course: Course, last: Time, visit: (studentId: Id, at: Time) => void): void {
  const studentIds = new Set(studentsOf(course).map(({ id }) => id));
  for (const { authorId, createdAt } of course.posts) {
    if (createdAt > last) break;
    if (authorId !== null && studentIds.has(authorId)) visit(authorId, createdAt);
  }
  for (const { actorId, action, at } of course.events) {
    if (at > last) break;
    if (!isReceived(action) && studentIds.has(actorId)) visit(actorId, at);
  }
}

/** The first and last time of each student who did anything. */
function spansOf(course: Course): Span[] {
  const spans = new Map<Id, Span>();
  forEachAct(course, Infinity, (studentId, at) => {
    const span = spans.get(studentId);
    if (!span) spans.set(studentId, { from: at, to: at });
    else if (at > span.to) span.to = at;
    else if (at < span.from) span.from = at;
  });
  return [...spans.values()];
}

/** The start of the unbroken run of activity in which the class reached its quorum. */
function underwayFrom(course: Course, spans: Span[]): Time | undefined {
  const arrivals = sort(spans.map(({ from }) => from));
  const quorumAt = arrivals[max(1, Math.floor(arrivals.length * QUORUM))] ?? arrivals[0];
  if (quorumAt === undefined) return undefined;
  const times: Time[] = [];
  forEachAct(course, quorumAt, (_, at) => times.push(at));
  const before = Float64Array.from(times).sort();
  return before.findLast((at, index) => at - (before[index - 1] ?? -Infinity) >= STRAY_SILENCE);
}

/** Monday to Monday in the course's time zone, from the term's start to the as-of time or its end. */
export const weeksOf = memo((course: Course): Span[] => {
  const { startAt, endAt } = termOf(course);
  const last = min(course.asOf, endAt ?? Infinity);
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
