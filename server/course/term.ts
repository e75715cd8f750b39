import { sort } from 'd3-array';
import { isReceived } from './activities.ts';
import type { Term } from './calendar.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { studentsOf } from './people.ts';
import type { Id } from './record.ts';
import {
  ACTIVE_OUTSIDE_TERM,
  LONGEST_SILENT_START,
  LONGEST_TERM,
  SILENCE_BEFORE_TERM,
  STARTED_SHARE,
  USUAL_TERM,
} from './thresholds.ts';
import type { Span, Time } from './time.ts';

const { max } = Math;

/** The instructor's dates, else the source's where believable, else when the class got going. */
export const termOf = memo((course: Course): Term => {
  const { calendar, settings, asOf } = course;
  const spans = spansOf(course);
  const isWrong = (isOutside: (span: Span) => boolean): boolean =>
    spans.filter(isOutside).length > max(1, studentsOf(course).length * ACTIVE_OUTSIDE_TERM.share);
  const underwayAt = underwayFrom(course, spans) ?? asOf;

  const [statedStart, statedEnd] = [calendar.startAt ?? -Infinity, calendar.endAt ?? Infinity];
  const isEarly =
    statedStart < underwayAt - LONGEST_SILENT_START &&
    (statedEnd - statedStart > USUAL_TERM || statedEnd < underwayAt);
  const isLate = isWrong(({ from }) => from < statedStart - ACTIVE_OUTSIDE_TERM.by);
  const startAt = settings.startAt ?? (isEarly || isLate ? underwayAt : statedStart);

  const believable =
    statedEnd > startAt &&
    statedEnd - startAt <= LONGEST_TERM &&
    !isWrong(({ to }) => to > statedEnd + ACTIVE_OUTSIDE_TERM.by);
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
  const quorumAt = arrivals[max(1, Math.floor(arrivals.length * STARTED_SHARE))] ?? arrivals[0];
  if (quorumAt === undefined) return undefined;
  const times: Time[] = [];
  forEachAct(course, quorumAt, (_, at) => times.push(at));
  const before = Float64Array.from(times).sort();
  return before.findLast(
    (at, index) => at - (before[index - 1] ?? -Infinity) >= SILENCE_BEFORE_TERM,
  );
}
