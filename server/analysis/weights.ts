import type { Course } from '../course/course.ts';
import { trainRiskWeights } from './flags/training.ts';
import type { RiskWeights } from './flags/training.ts';
import risk from './flags/weights.json' with { type: 'json' };
import { trainRankingWeights } from './suggestions/ranking/training.ts';
import type { RankingWeights } from './suggestions/ranking/training.ts';
import ranking from './suggestions/ranking/weights.json' with { type: 'json' };

/** Where the learned parts start in a course with no history. */
export interface Weights {
  risk: RiskWeights;
  ranking: RankingWeights;
}

export const SHIPPED_WEIGHTS: Weights = { risk, ranking };

export function trainWeights(courses: Course[]): Weights {
  return { risk: trainRiskWeights(courses), ranking: trainRankingWeights(courses) };
}

export function trainWithout(courses: Course[], leftOut: Course): Weights {
  return trainWeights(courses.filter((course) => course !== leftOut));
}
