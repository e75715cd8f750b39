import { max, sum } from 'd3-array';
import { isTakenByBreaks, weekAt } from './calendar.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import type { Id } from './record.ts';
import { rhythmOf } from './rhythm.ts';
import { isExcluded } from './threads.ts';
import {
  EARLIEST_LULL_SHARE,
  LEAST_RETENTION,
  LULL_WRITER_SHARE,
  NEARLY_OVER,
  REGULAR_RETENTION,
} from './thresholds.ts';
import type { Span } from './time.ts';
import { writingsByStudent } from './writings.ts';

/** Who wrote in one week of the calendar. */
export interface Turnout extends Span {
  /** It is over, or so nearly that its writers are known. */
  complete: boolean;
  /** Those who wrote in it, outside the excluded topics. */
  writerIds: Set<Id>;
  /** How many of the previous cycle's writers wrote again in this one. */
  carried: { kept: number; of: number };
  /** In a `lull` the class evidently was not discussing, though staff declared no break. */
  state: 'discussing' | 'declared-break' | 'lull';
}

export const turnoutOf = memo((course: Course): Turnout[] => {
  const { asOf, settings } = course;
  const rhythm = rhythmOf(course);
  const isNearlyOver = (week: Span): boolean =>
    week.to - asOf <= NEARLY_OVER.timeLeft && rhythm.doneBy(week, asOf) >= NEARLY_OVER.share;
  const weeks = rhythm.weeks.map((week): Turnout => ({
    ...week,
    complete: week.to <= asOf || isNearlyOver(week),
    writerIds: new Set(),
    carried: { kept: 0, of: 0 },
    state: isTakenByBreaks(week, settings.breaks) ? 'declared-break' : 'discussing',
  }));
  for (const [id, writings] of writingsByStudent(course)) {
    for (const { at, post } of writings) {
      if (!(post && isExcluded(course, post.topicId))) weeks[weekAt(rhythm, at)]?.writerIds.add(id);
    }
  }
  markLulls(course, weeks);
  return weeks;
});

/** The complete weeks in which the class was discussing, oldest first. Flags rest on these. */
export const cyclesOf = memo((course: Course): Turnout[] =>
  turnoutOf(course).filter(({ complete, state }) => complete && state === 'discussing'),
);

/** Whether most who post one week also post the next, as where posting is required. */
export const isRegular = memo(
  (course: Course) => retentionOver(cyclesOf(course)) >= REGULAR_RETENTION,
);

/** The share of writers who came back from one cycle for the next, over these cycles. */
export function retentionOver(cycles: Turnout[]): number {
  const before = sum(cycles, ({ carried }) => carried.of);
  return sum(cycles, ({ carried }) => carried.kept) / Math.max(1, before);
}

function markLulls(course: Course, weeks: Turnout[]): void {
  const peak = max(weeks, ({ writerIds }) => writerIds.size) ?? 0;
  // A few early writers are not a first week, nor a few late ones a last week.
  let expected = (2 / 3) * peak;
  const fewest = Math.max(2, Math.min(peak / 10, 15));
  const discussing: Turnout[] = [];
  for (const week of weeks) {
    if (week.state === 'declared-break') continue;
    const { writerIds, complete } = week;
    const done = complete ? 1 : rhythmOf(course).doneBy(week, course.asOf);
    const needed = done * Math.max(fewest, LULL_WRITER_SHARE * expected);
    if (done >= EARLIEST_LULL_SHARE && writerIds.size < needed) {
      week.state = 'lull';
    } else {
      const before = discussing.at(-1)?.writerIds ?? new Set<Id>();
      week.carried = { kept: sum(before, (id) => Number(writerIds.has(id))), of: before.size };
      discussing.push(week);
      expected = writerIds.size;
    }
    if (discussing.length > 0) expected *= Math.max(LEAST_RETENTION, retentionOver(discussing));
  }
}
