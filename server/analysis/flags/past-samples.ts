import { afterClassDays } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { turnoutOf } from '../../course/turnout.ts';
import { calendarOf } from '../../course/weeks.ts';
import type { LabelledExample } from '../maths/logistic.ts';
import { describeAt, isDormant } from './features.ts';
import type { RiskFeatures } from './features.ts';
import { horizonAfter } from './outcomes.ts';
import { historiesOf } from './student-history.ts';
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

/** Samples up to `weeks` of the latest past, oldest first. A student's weights add up to one a week. */
export function samplePast(course: Course, weeks: number): PastSample[] {
  const perWeek = timelinesOf(course).size < SMALL_CLASS.students ? SMALL_CLASS.samplesAWeek : 1;
  const samples: PastSample[] = [];
  const first = turnoutOf(course)[0]?.from ?? Infinity;
  for (let at = course.asOf; at > first && samples.length < weeks * perWeek; at -= WEEK / perWeek) {
    if (canBeJudged(course, at)) samples.push(sampleAt(course, at, 1 / perWeek));
  }
  return samples.reverse();
}

/** Its outcomes are known, and the class was discussing then and went on doing so. */
export function canBeJudged(course: Course, at: Time): boolean {
  const calendar = calendarOf(course);
  const isDiscussing = (time: Time): boolean =>
    turnoutOf(course).some(
      ({ from, to, state }) => from < time && time <= to && state === 'discussing',
    );
  return (
    horizonAfter(calendar, at) <= course.asOf &&
    isDiscussing(at) &&
    isDiscussing(afterClassDays(calendar, at, HORIZON_DAYS / 2))
  );
}

/** They are large, so only those who read many days keep them. */
const keptHistoriesOf = memo(historiesOf);

export function sampleAt(course: Course, at: Time, weight = 1): PastSample {
  const settledAt = horizonAfter(calendarOf(course), at);
  const cases = describeAt(course, at, keptHistoriesOf(course)).map(({ student, features }) => ({
    student,
    features,
    outcome: between(student.history.timeline.exchanges, at, settledAt).length === 0,
    weight: weight * (isDormant(student) ? DORMANT.weight : 1),
  }));
  return { at, settledAt, cases };
}
