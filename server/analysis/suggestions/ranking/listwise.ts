import { minimise } from '../../maths/newton.ts';
import type { Prior } from '../../maths/newton.ts';

const { exp, log } = Math;

/** Rankings hardly move after this, and each further step costs a pass over the examples. */
const TOLERANCE = 1e-3;
/** The Hessian only steers the steps, so a few rows, drawn by their probabilities, stand for an example. */
const CURVATURE_DRAWS = 10;

/** One student's candidates at a past moment, and those that they went on to join. */
export interface RankingExample {
  /** A row of features for each candidate. */
  rows: Float32Array;
  /** Row numbers. Never empty. */
  joined: number[];
  /** What each of the joins counts for. */
  weight: number;
}

/** The probability of each row being the one chosen: a softmax of the blended features. */
export function probabilitiesOf(blend: readonly number[], rows: Float32Array): Float64Array {
  const size = blend.length;
  const probabilities = new Float64Array(rows.length / size);
  let best = -Infinity;
  for (let row = 0; row < probabilities.length; row++) {
    let score = 0;
    for (let i = 0; i < size; i++) score += blend[i]! * rows[row * size + i]!;
    probabilities[row] = score;
    if (score > best) best = score;
  }
  let total = 0;
  for (let row = 0; row < probabilities.length; row++)
    total += probabilities[row] = exp(probabilities[row]! - best);
  for (let row = 0; row < probabilities.length; row++) probabilities[row]! /= total;
  return probabilities;
}

/** The blend under which the joins were most probable (a conditional logit). */
export function fitListwise(examples: readonly RankingExample[], prior: Prior): number[] {
  return minimise(
    {
      at(blend) {
        let loss = 0;
        for (const { rows, joined, weight } of examples) {
          const probabilities = probabilitiesOf(blend, rows);
          for (const row of joined) loss -= weight * log(probabilities[row]!);
        }
        return loss;
      },
      addSlopes(blend, gradient, lowerHessian) {
        for (const example of examples) addSlopes(example, blend, gradient, lowerHessian);
      },
    },
    prior,
    TOLERANCE,
  );
}

function addSlopes(
  { rows, joined, weight }: RankingExample,
  blend: number[],
  gradient: number[],
  lowerHessian: Float64Array,
): void {
  const size = blend.length;
  const probabilities = probabilitiesOf(blend, rows);
  const expected = new Float64Array(size);
  for (let row = 0; row < probabilities.length; row++) {
    for (let i = 0; i < size; i++) expected[i]! += probabilities[row]! * rows[row * size + i]!;
  }
  for (let i = 0; i < size; i++) {
    for (const row of joined) gradient[i]! += weight * (expected[i]! - rows[row * size + i]!);
  }

  const departure = new Float64Array(size);
  const share = (weight * joined.length) / CURVATURE_DRAWS;
  for (let draw = 0, row = 0, reached = probabilities[0]!; draw < CURVATURE_DRAWS; draw++) {
    while (reached < (draw + 0.5) / CURVATURE_DRAWS) reached += probabilities[++row]!;
    for (let i = 0; i < size; i++) {
      const scaled = share * (departure[i] = rows[row * size + i]! - expected[i]!);
      for (let j = 0; j <= i; j++) lowerHessian[i * size + j]! += scaled * departure[j]!;
    }
  }
}
