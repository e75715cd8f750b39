import { mean, quickselect, range } from 'd3-array';
import type { Embedding } from '../server/analysis/embedding/types.ts';
import { crossValidate, gainOver, learnMean } from '../server/analysis/report/cross-validation.ts';
import { learnRegression } from '../server/analysis/report/regression.ts';
import { measureSociality } from '../server/analysis/sociality.ts';
import type { Sociality } from '../server/analysis/sociality.ts';
import type { Course } from '../server/course/course.ts';
import type { Id } from '../server/course/record.ts';

const NEIGHBOURS = 5;
const MOST_PROBES = 1000;
const METRICS: (keyof Sociality)[] = [
  'medianAssetPopularity',
  'totalAssetPopularity',
  'assetsAuthored',
  'peerAssetsVisited',
];

/** The share of a student's five nearest vectors that are teammates'. */
export function teamRecovery(embedding: Embedding, teamOf: Map<Id, number>): number {
  const students = [...teamOf].flatMap(([id, team]) => {
    const vector = embedding.get(id);
    return vector ? [{ team, vector }] : [];
  });
  const [cosines, order] = [new Float64Array(students.length), range(students.length)];
  return mean(students.slice(0, MOST_PROBES), ({ team, vector }, self) => {
    students.forEach((other, index) => {
      cosines[index] = other.vector.reduce(
        (total, value, axis) => total + value * vector[axis]!,
        0,
      );
    });
    cosines[self] = -Infinity;
    quickselect(
      order,
      NEIGHBOURS - 1,
      0,
      order.length - 1,
      (a, b) => cosines[Number(b)]! - cosines[Number(a)]!,
    );
    return mean(order.slice(0, NEIGHBOURS), (index) => Number(students[index]!.team === team));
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
