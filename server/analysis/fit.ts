import type { Course } from '../course/course.ts';
import { embedStudents } from './embedding/student2vec.ts';
import type { Embedding } from './embedding/types.ts';
import { fitRisk } from './flags/risk.ts';
import type { RiskModel } from './flags/risk.ts';
import { classifyGoals } from './goals/classes.ts';
import { fitRanking } from './suggestions/ranking/model.ts';
import type { RankingModel } from './suggestions/ranking/model.ts';
import type { Weights } from './weights.ts';

/** What is learned nightly. Plain data, so that it can be stored and passed between threads. */
export interface Models {
  embedding: Embedding;
  risk: RiskModel;
  ranking: RankingModel;
}

/** Starts from `weights` and adapts to the course's own past weeks. Pure and seeded. */
export function fit(course: Course, weights: Weights): Models {
  const embedding = embedStudents(course);
  const ranking = fitRanking(course, weights.ranking, { embedding, goals: classifyGoals(course) });
  // Last, since what it works out stays in memory for as long as the course does.
  return { embedding, ranking, risk: fitRisk(course, weights.risk) };
}
