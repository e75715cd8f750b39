import { CholeskyDecomposition, Matrix } from './matrix.ts';

const MOST_STEPS = 50;
const SHORTEST_STEP = 1e-6;

/** An independent normal prior on each coefficient. Every precision must be positive. */
export interface Prior {
  mean: readonly number[];
  precision: readonly number[];
}

export interface ConvexLoss {
  at(coefficients: number[]): number;
  /** Adds to the gradient and to the lower triangle of the Hessian, which is stored by rows. */
  addSlopes(coefficients: number[], gradient: number[], lowerHessian: Float64Array): void;
}

/** The most probable coefficients, by Newton's method, until a step gains under `tolerance`. */
export function minimise(loss: ConvexLoss, prior: Prior, tolerance = 1e-6): number[] {
  const costOf = (values: number[]): number =>
    values.reduce(
      (cost, value, i) => cost + (prior.precision[i]! * (value - prior.mean[i]!) ** 2) / 2,
      loss.at(values),
    );
  let coefficients = [...prior.mean];
  let cost = costOf(coefficients);
  for (let step = 0; step < MOST_STEPS; step++) {
    const [from, costBefore] = [coefficients, cost];
    const direction = directionOf(loss, prior, from);
    // A full step overshoots when it starts from confidently wrong coefficients.
    for (let length = 1; length > SHORTEST_STEP && cost === costBefore; length /= 2) {
      const tried = from.map((value, i) => value - length * direction[i]!);
      const triedCost = costOf(tried);
      if (triedCost < cost) [coefficients, cost] = [tried, triedCost];
    }
    if (costBefore - cost <= tolerance * cost) break;
  }
  return coefficients;
}

function directionOf(loss: ConvexLoss, { mean, precision }: Prior, from: number[]): number[] {
  const size = from.length;
  const gradient = from.map((value, i) => precision[i]! * (value - mean[i]!));
  const lowerHessian = new Float64Array(size * size);
  loss.addSlopes(from, gradient, lowerHessian);
  const hessian = Matrix.diag([...precision]);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const value = hessian.get(i, j) + lowerHessian[i * size + j]!;
      hessian.set(i, j, value).set(j, i, value);
    }
  }
  return new CholeskyDecomposition(hessian).solve(Matrix.columnVector(gradient)).to1DArray();
}
