import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { fitLogistic, logOddsOf, sigmoid } from '../maths/logistic.ts';
import { describeAt, FEATURE_NAMES } from './features.ts';
import { lookBack } from './history.ts';
import type { Look } from './history.ts';
import type { RiskWeights } from './training.ts';

/** The course's own latest weeks that the model learns from. */
export const WEEKS_LEARNED = 12;
/** How firmly a coefficient is held to its shipped value. */
const PRECISION = 15;
/** All students share one class lapse a week, so a course has too few values of it to learn from. */
const CLASS_PRECISION = 1e6;
/** Anyone may leave or return without warning, so no risk is 0% or 100%. */
const DOUBT = 0.01;

export interface RiskModel {
  /** In the order of `FEATURE_NAMES`. */
  coefficients: number[];
}

/** The shipped weights, moved as far as the course's own past weeks justify. */
export function fitRisk(course: Course, weights: RiskWeights): RiskModel {
  return refit(weights, lookBack(course, WEEKS_LEARNED));
}

export function refit(weights: RiskWeights, looks: Look[]): RiskModel {
  const prior = {
    mean: FEATURE_NAMES.map((name) => weights[name]),
    precision: FEATURE_NAMES.map((name) => (name === 'classLapse' ? CLASS_PRECISION : PRECISION)),
  };
  return {
    coefficients: fitLogistic(
      looks.flatMap(({ cases }) => cases),
      prior,
    ),
  };
}

export function riskOf({ coefficients }: RiskModel, features: number[]): number {
  return DOUBT + (1 - 2 * DOUBT) * sigmoid(logOddsOf(coefficients, features));
}

/** Each enrolled student's probability of no exchange in the next 14 days of class. */
export function risksOf(course: Course, model: RiskModel): Map<Id, number> {
  return new Map(
    describeAt(course, course.asOf).map(({ standing, features }) => [
      standing.track.timeline.student.id,
      riskOf(model, features),
    ]),
  );
}
