import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { fitLogistic, logOddsOf, sigmoid } from '../maths/logistic.ts';
import { FEATURE_NAMES, featuresAt } from './features.ts';
import { examplesOf } from './history.ts';
import type { RiskWeights } from './training.ts';

export interface RiskModel {
  coefficients: number[];
}

export function fitRisk(course: Course, weights: RiskWeights): RiskModel {
  const prior = {
    mean: FEATURE_NAMES.map((name) => weights[name]),
    precision: FEATURE_NAMES.map(() => 10),
  };
  return { coefficients: fitLogistic(examplesOf(course), prior) };
}

export function risksOf(course: Course, { coefficients }: RiskModel): Map<Id, number> {
  return new Map(
    [...featuresAt(course, course.asOf)].map(([{ student }, features]) => [
      student.id,
      sigmoid(logOddsOf(coefficients, features)),
    ]),
  );
}
