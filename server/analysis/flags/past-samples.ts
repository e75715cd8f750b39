import { afterClassDays } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { turnoutOf } from '../../course/turnout.ts';
import { calendarOf } from '../../course/weeks.ts';
import type { LabelledExample } from '../maths/logistic.ts';
import { describeAt } from './features.ts';
import type { StudentAsOf, RiskFeatures } from './features.ts';
import { horizonAfter } from './outcomes.ts';
import { DORMANT, HORIZON_DAYS, SMALL_CLASS } from './thresholds.ts';
import { between, timelinesOf } from './timelines.ts';

/** A student at a past time. The outcome is true when they then had no exchange. */
export type RiskExample = RiskFeatures & LabelledExample;

/** The class as it stood at a past time, with what happened next. */
export interface PastSample {
  at: Time;
  /** When its outcomes became known. */
  settledAt: Time;
  cases: RiskExample[];
}

/**
 * Samples up to `weeks` of the latest past, oldest first, whose outcomes are known and in which
 * the class was discussing and went on doing so. A student's weights add up to one a week.
 */
export function samplePast(course: Course, weeks: number): PastSample[] {
  const perWeek = timelinesOf(course).size < SMALL_CLASS.students ? SMALL_CLASS.samplesAWeek : 1;
  const discussing = turnoutOf(course).filter(({ state }) => state === 'discussing');
  const isDiscussing = (at: Time): boolean =>
    discussing.some(({ from, to }) => from < at && at <= to);
  const samples: PastSample[] = [];
  const first = discussing[0]?.from ?? Infinity;
  for (let at = course.asOf; at > first && samples.length < weeks * perWeek; at -= WEEK / perWeek) {
    const settledAt = horizonAfter(calendarOf(course), at);
    if (settledAt > course.asOf || !isDiscussing(at)) continue;
    if (!isDiscussing(afterClassDays(calendarOf(course), at, HORIZON_DAYS / 2))) continue;
    const cases = describeAt(course, at).map(({ student, features }) => ({
      student,
      features,
      outcome: between(student.history.timeline.exchanges, at, settledAt).length === 0,
      weight: (isDormant(student) ? DORMANT.weight : 1) / perWeek,
    }));
    samples.push({ at, settledAt, cases });
  }
  return samples.reverse();
}

export function isDormant({ silentDays }: StudentAsOf): boolean {
  return silentDays >= DORMANT.days;
}
