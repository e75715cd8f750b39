import type { Course } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { LabelledExample } from '../maths/logistic.ts';
import { afterClassDays } from './clock.ts';
import { classWeeksOf } from './cycles.ts';
import { describeAt } from './features.ts';
import type { Described, Standing } from './features.ts';
import { hadExchange, timelinesOf } from './timelines.ts';

/** Risk looks this many days of class ahead. */
export const HORIZON_DAYS = 14;
const DORMANT_DAYS = 28;
/** The long silent are many and easily judged. At full weight they would decide the fit. */
const DORMANT_WEIGHT = 0.1;
/** Several looks a week steady the fit in a class smaller than this. A larger one needs only one. */
const SMALL_CLASS = 500;
const LOOKS_A_WEEK = 4;

/** A student at a past time. The outcome is true when they then had no exchange. */
export type Case = Described & LabelledExample;

/** The class as it stood at a past time, with what happened next. */
export interface Look {
  at: Time;
  /** When its outcomes became known. */
  settledAt: Time;
  cases: Case[];
}

/**
 * Looks at up to `weeks` of the latest past, oldest first, whose outcomes are known and in which
 * the class was discussing and went on doing so. A student's weights add up to one a week.
 */
export function lookBack(course: Course, weeks: number): Look[] {
  const perWeek = timelinesOf(course).size < SMALL_CLASS ? LOOKS_A_WEEK : 1;
  const discussing = classWeeksOf(course).filter(({ state }) => state === 'discussing');
  const isDiscussing = (at: Time): boolean =>
    discussing.some(({ from, to }) => from < at && at <= to);
  const looks: Look[] = [];
  const first = discussing[0]?.from ?? Infinity;
  for (let at = course.asOf; at > first && looks.length < weeks * perWeek; at -= WEEK / perWeek) {
    const settledAt = afterClassDays(course, at, HORIZON_DAYS);
    if (settledAt > course.asOf || !isDiscussing(at)) continue;
    if (!isDiscussing(afterClassDays(course, at, HORIZON_DAYS / 2))) continue;
    const cases = describeAt(course, at).map(({ standing, features }) => ({
      standing,
      features,
      outcome: !hadExchange(standing.track.timeline, at, settledAt),
      weight: (isDormant(standing) ? DORMANT_WEIGHT : 1) / perWeek,
    }));
    looks.push({ at, settledAt, cases });
  }
  return looks.reverse();
}

export function isDormant({ silentDays }: Standing): boolean {
  return silentDays >= DORMANT_DAYS;
}
