import { z } from 'zod';
import type { Course } from '../../course/course.ts';
import { fitLogistic } from '../maths/logistic.ts';
import { FEATURE_NAMES } from './features.ts';
import { examplesOf } from './history.ts';

export const riskWeightsSchema = z.record(z.enum(FEATURE_NAMES), z.number());
export type RiskWeights = z.infer<typeof riskWeightsSchema>;

export function trainRiskWeights(courses: Course[]): RiskWeights {
  const prior = { mean: FEATURE_NAMES.map(() => 0), precision: FEATURE_NAMES.map(() => 1) };
  const fitted = fitLogistic(courses.flatMap(examplesOf), prior);
  return riskWeightsSchema.parse(
    Object.fromEntries(FEATURE_NAMES.map((name, i) => [name, fitted[i]])),
  );
}
