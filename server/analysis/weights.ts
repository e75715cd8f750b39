import { z } from 'zod';
import type { Course } from '../course/course.ts';
import { riskWeightsSchema, trainRiskWeights } from './flags/training.ts';
import risk from './flags/weights.json' with { type: 'json' };
import { rankingWeightsSchema, trainRankingWeights } from './suggestions/training.ts';
import ranking from './suggestions/weights.json' with { type: 'json' };

export const weightsSchema = z.object({ risk: riskWeightsSchema, ranking: rankingWeightsSchema });

/** Where the learned parts start in a course with no history. */
export type Weights = z.infer<typeof weightsSchema>;

export const SHIPPED_WEIGHTS: Weights = weightsSchema.parse({ risk, ranking });

export function trainWeights(courses: Course[]): Weights {
  return { risk: trainRiskWeights(courses), ranking: trainRankingWeights(courses) };
}
