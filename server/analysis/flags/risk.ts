import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { fitLogistic, logOddsOf, sigmoid } from '../maths/logistic.ts';
import { describeAt, FEATURE_NAMES } from './features.ts';
import type { FeatureName } from './features.ts';
import { samplePast } from './past-samples.ts';
import type { PastSample } from './past-samples.ts';
import { FIXED_PRECISION, LEAST_RISK, PRIOR_PRECISION, WEEKS_LEARNED } from './thresholds.ts';
import type { RiskWeights } from './training.ts';

/** All students share one value of each a week, which is too few for a course to learn from. */
const WEEKLY_FEATURES: FeatureName[] = ['classLapse', 'steadiness', 'classPace'];

export interface RiskModel {
  /** In the order of `FEATURE_NAMES`. */
  coefficients: number[];
}

/** The shipped weights, moved as far as the course's own past weeks justify. */
export function fitRisk(course: Course, weights: RiskWeights): RiskModel {
  return refit(weights, samplePast(course, WEEKS_LEARNED));
}

export function refit(weights: RiskWeights, samples: PastSample[]): RiskModel {
  const prior = {
    mean: FEATURE_NAMES.map((name) => weights[name]),
    precision: FEATURE_NAMES.map((name) =>
      WEEKLY_FEATURES.includes(name) ? FIXED_PRECISION : PRIOR_PRECISION,
    ),
  };
  return {
    coefficients: fitLogistic(
      samples.flatMap(({ cases }) => cases),
      prior,
    ),
  };
}

export function riskOf({ coefficients }: RiskModel, features: number[]): number {
  return LEAST_RISK + (1 - 2 * LEAST_RISK) * sigmoid(logOddsOf(coefficients, features));
}

/** Each enrolled student's probability of no exchange in the next 14 days of class. */
export function risksOf(course: Course, model: RiskModel): Map<Id, number> {
  return new Map(
    describeAt(course, course.asOf).map(({ student, features }) => [
      student.history.timeline.student.id,
      riskOf(model, features),
    ]),
  );
}
