import type { Course } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { Example } from '../maths/logistic.ts';
import { afterClassDays } from './clock.ts';
import { classWeeksOf } from './cycles.ts';
import { describeAt } from './features.ts';
import type { Described } from './features.ts';
import { hadExchange } from './timelines.ts';

/** Risk looks this many days of class ahead. */
export const HORIZON_DAYS = 14;
const DORMANT_DAYS = 28;
/** The long silent are many and easily judged. At full weight they would decide the fit. */
const DORMANT_WEIGHT = 0.1;

/** A student at a past time. The outcome is true when they then had no exchange. */
export type Case = Described & Example;

export interface PastWeek {
  at: Time;
  /** When its outcomes became known. */
  settledAt: Time;
  cases: Case[];
}

/**
 * The latest past times, `step` apart and oldest first, whose outcomes are known and at which the
 * class was discussing and went on doing so.
 */
export function pastWeeksOf(course: Course, most: number, step = WEEK): PastWeek[] {
  const discussing = classWeeksOf(course).filter(({ state }) => state === 'discussing');
  const isDiscussing = (at: Time): boolean =>
    discussing.some(({ from, to }) => from < at && at <= to);
  const weeks: PastWeek[] = [];
  const first = discussing[0]?.from ?? Infinity;
  for (let at = course.asOf; at > first && weeks.length < most; at -= step) {
    const settledAt = afterClassDays(course, at, HORIZON_DAYS);
    if (settledAt > course.asOf || !isDiscussing(at)) continue;
    if (!isDiscussing(afterClassDays(course, at, HORIZON_DAYS / 2))) continue;
    const cases = describeAt(course, at).map((described) => ({
      ...described,
      outcome: !hadExchange(described.track.timeline, at, settledAt),
      weight: isDormant(described) ? DORMANT_WEIGHT : 1,
    }));
    weeks.push({ at, settledAt, cases });
  }
  return weeks.reverse();
}

export function isDormant({ silentDays }: Described): boolean {
  return silentDays >= DORMANT_DAYS;
}
