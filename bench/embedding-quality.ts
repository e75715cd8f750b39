import { greatest, mean, sum } from 'd3-array';
import type { Embedding } from '../server/analysis/embedding/types.ts';
import { crossValidate, gainOver, learnMean } from '../server/analysis/report/cross-validation.ts';
import { learnRegression } from '../server/analysis/report/regression.ts';
import { measureSociality } from '../server/analysis/sociality.ts';
import type { Sociality } from '../server/analysis/sociality.ts';
import type { Course } from '../server/course/course.ts';
import type { Id } from '../server/course/record.ts';

const MOST_PROBES = 1000;
const METRICS: (keyof Sociality)[] = [
  'medianAssetPopularity',
  'totalAssetPopularity',
  'assetsAuthored',
  'peerAssetsVisited',
];

/** The share of students whose nearest vector is a teammate's. */
export function teamRecovery(embedding: Embedding, teamOf: Map<Id, number>): number {
  const students = [...teamOf.keys()].flatMap((id) => {
    const vector = embedding.get(id);
    return vector ? [{ team: teamOf.get(id), vector }] : [];
  });
  return mean(students.slice(0, MOST_PROBES), (student) => {
    const nearest = greatest(students, (other: typeof student) =>
      other === student
        ? -Infinity
        : sum(other.vector, (value, axis) => value * student.vector[axis]!),
    );
    return Number(nearest?.team === student.team);
  })!;
}

/** The cross-validated RMSE gain of a regression on the vectors, averaged over the four metrics. */
export function socialityGain(embedding: Embedding, course: Course): number {
  const sociality = [...measureSociality(course)];
  return mean(METRICS, (metric) => {
    const examples = sociality.flatMap(([id, { [metric]: target }]) => {
      const inputs = embedding.get(id);
      return inputs && target !== null ? [{ inputs, target }] : [];
    });
    return gainOver(crossValidate(examples, learnMean), crossValidate(examples, learnRegression));
  })!;
}
