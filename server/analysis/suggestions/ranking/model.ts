import type { Course } from '../../../course/course.ts';
import { WEEK } from '../../../course/time.ts';
import type { Factors } from './factorisation.ts';
import { FEATURES } from './features.ts';
import { replay } from './examples.ts';
import { fitListwise } from './listwise.ts';
import type { RankingWeights } from './training.ts';
import type { Profiles } from '../types.ts';

const MEMORY = 8 * WEEK;
const MOST_LESSONS = 400;
/** The shipped weights count for about as much as this many of the course's own joins. */
const TRUST = 60;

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
  const limits = { since: course.asOf - MEMORY, mostLessons: MOST_LESSONS };
  const { lessons, factors } = replay(course, profiles, limits);
  const blend = fitListwise(lessons, {
    mean: FEATURES.map((name) => weights[name].weight),
    precision: FEATURES.map((name) => TRUST * weights[name].spread ** 2),
  });
  return { blend, factors };
}
