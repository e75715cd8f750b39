import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { isRecentWriter } from './features.ts';
import { judgeForecasts } from './forecasts.ts';
import type { Backtest, Forecast } from './forecasts.ts';
import { samplePast } from './past-samples.ts';
import type { PastSample } from './past-samples.ts';
import { refit, riskOf } from './risk.ts';
import { WEEKS_LEARNED, WEEKS_TESTED } from './thresholds.ts';
import type { RiskWeights } from './training.ts';

/** Replays the course: each past week is forecast by a model that learned only from earlier ones. */
export function backtest(course: Course, weights: RiskWeights): Backtest {
  const past = samplePast(course, WEEKS_TESTED + WEEKS_LEARNED);
  const tested = past.filter(({ at }) => (course.asOf - at) % WEEK === 0).slice(-WEEKS_TESTED);
  return judgeForecasts(
    tested.map((sample) => {
      const { at } = sample;
      const model = refit(
        weights,
        past.filter(({ settledAt }) => settledAt <= at && at - settledAt < WEEKS_LEARNED * WEEK),
      );
      return { at, forecasts: forecastsIn(sample, (_, features) => riskOf(model, features)) };
    }),
  );
}

export function forecastsIn(
  { cases }: PastSample,
  riskFor: (studentId: Id, features: number[]) => number,
): Forecast[] {
  return cases
    .filter(({ student }) => isRecentWriter(student))
    .map(({ student: { history, silentDays, writings }, features, outcome }) => {
      const studentId = history.timeline.student.id;
      return { studentId, risk: riskFor(studentId, features), silentDays, writings, outcome };
    });
}
