import { sum } from 'd3-array';
import { z } from 'zod';
import type { Course } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import { fitLogistic } from '../maths/logistic.ts';
import type { Example } from '../maths/logistic.ts';
import { FEATURE_NAMES } from './features.ts';
import { pastWeeksOf } from './history.ts';

/** Every course counts as this many cases, so that the largest does not decide the weights. */
const CASES_PER_COURSE = 600;
const PRECISION = 5;
const INTERCEPT_PRECISION = 0.01;
const DECIMALS = 4;

export const riskWeightsSchema = z.record(z.enum(FEATURE_NAMES), z.number());

/** The coefficients of a logistic regression, by feature. */
export type RiskWeights = z.infer<typeof riskWeightsSchema>;

export function trainRiskWeights(courses: Course[]): RiskWeights {
  const fitted = fitLogistic(courses.flatMap(examplesOf), {
    mean: FEATURE_NAMES.map(() => 0),
    precision: FEATURE_NAMES.map((name) =>
      name === 'intercept' ? INTERCEPT_PRECISION : PRECISION,
    ),
  });
  const named = FEATURE_NAMES.map((name, i) => [name, Number(fitted[i]!.toFixed(DECIMALS))]);
  return riskWeightsSchema.parse(Object.fromEntries(named));
}

function examplesOf(course: Course): Example[] {
  const cases = pastWeeksOf(course, Infinity, WEEK / 2).flatMap((week) => week.cases);
  const scale = CASES_PER_COURSE / sum(cases, ({ weight }) => weight);
  return cases.map(({ features, outcome, weight }) => ({
    features,
    outcome,
    weight: weight * scale,
  }));
}
