import { sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { fitLogistic } from '../maths/logistic.ts';
import type { LabelledExample } from '../maths/logistic.ts';
import { FEATURE_NAMES } from './features.ts';
import type { FeatureName } from './features.ts';
import { samplePast } from './past-samples.ts';
import { CASES_PER_COURSE, FIXED_PRECISION } from './thresholds.ts';

const USUAL_PRIOR = { mean: 0, precision: 2 };
const PRIORS: Partial<Record<FeatureName, typeof USUAL_PRIOR>> = {
  intercept: { mean: 0, precision: 0.01 },
  // Open forums are hardly ever steady, so these are set rather than learned.
  steadiness: { mean: -2.6, precision: FIXED_PRECISION },
  unstarted: { mean: 2.5, precision: FIXED_PRECISION },
  idle: { mean: 1.5, precision: FIXED_PRECISION },
  overdue: { mean: 3.5, precision: FIXED_PRECISION },
  slowed: { mean: 1.5, precision: FIXED_PRECISION },
};
const DECIMALS = 4;

/** The coefficients of a logistic regression, by feature. */
export type RiskWeights = Record<FeatureName, number>;

export function trainRiskWeights(courses: Course[]): RiskWeights {
  const fitted = fitLogistic(
    courses.flatMap((course) => examplesOf(course)),
    {
      mean: FEATURE_NAMES.map((name) => (PRIORS[name] ?? USUAL_PRIOR).mean),
      precision: FEATURE_NAMES.map((name) => (PRIORS[name] ?? USUAL_PRIOR).precision),
    },
  );
  const named = FEATURE_NAMES.map((name, i) => [name, Number(fitted[i]!.toFixed(DECIMALS))]);
  return Object.fromEntries(named) as RiskWeights;
}

const examplesOf = memo((course: Course): LabelledExample[] => {
  const cases = samplePast(course, Infinity).flatMap((sample) => sample.cases);
  const scale = CASES_PER_COURSE / sum(cases, ({ weight }) => weight);
  return cases.map(({ features, outcome, weight }) => ({
    features,
    outcome,
    weight: weight * scale,
  }));
});
