import type { Course } from '../course/course.ts';
import { layOutClass } from './class-map/layout.ts';
import type { ClassLayout } from './class-map/layout.ts';
import { findWorkingTimes } from './embedding/working-times.ts';
import type { StudentWorkingTimes } from './embedding/working-times.ts';
import type { Models } from './fit.ts';
import { backtest } from './flags/backtest.ts';
import type { Backtest } from './flags/forecasts.ts';
import { learnPaths } from './paths/learn.ts';
import type { Paths } from './paths/learn.ts';
import type { Weights } from './weights.ts';

/** Slow-moving views of the whole term, made nightly. No flag or suggestion depends on them. */
export interface Survey {
  backtest: Backtest;
  paths: Paths;
  layout: ClassLayout;
  workingTimes: StudentWorkingTimes[];
}

export function survey(course: Course, models: Models, weights: Weights): Survey {
  return {
    paths: learnPaths(course),
    layout: layOutClass(course, models.embedding),
    workingTimes: findWorkingTimes(course),
    // Last, since what it works out stays in memory for as long as the course does.
    backtest: backtest(course, weights.risk),
  };
}
