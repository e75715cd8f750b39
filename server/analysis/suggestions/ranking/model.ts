import type { Course } from '../../../course/course.ts';
import type { Factors } from './factorisation.ts';
import { FEATURES } from './features.ts';
import { replay } from './examples.ts';
import { fitListwise } from './listwise.ts';
import type { RankingWeights } from './training.ts';
import type { Profiles } from '../types.ts';
import { ADAPTATION, PRIOR_JOINS } from '../thresholds.ts';

export interface RankingModel {
  /** A weight for each of `FEATURES`. */
  blend: number[];
  factors: Factors;
}

/** Learns the course's factorisation, and moves the shipped blend towards its latest weeks. */
export function fitRanking(
  course: Course,
  weights: RankingWeights,
  profiles: Profiles,
): RankingModel {
  const limits = { since: course.asOf - ADAPTATION.period, mostExamples: ADAPTATION.mostExamples };
  const { examples, factors } = replay(course, profiles, limits);
  const blend = fitListwise(examples, {
    mean: FEATURES.map((name) => weights[name].weight),
    precision: FEATURES.map((name) => PRIOR_JOINS * weights[name].spread ** 2),
  });
  return { blend, factors };
}
