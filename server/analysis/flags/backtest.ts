import type { Course } from '../../course/course.ts';
import { examplesOf } from './history.ts';
import type { RiskWeights } from './training.ts';

export interface Backtest {
  examples: number;
}

export function backtest(course: Course, _weights: RiskWeights): Backtest {
  return { examples: examplesOf(course).length };
}
