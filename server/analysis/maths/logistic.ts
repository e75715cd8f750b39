import { CholeskyDecomposition, Matrix } from 'ml-matrix';

const { abs, exp, log, log1p, max } = Math;

const MOST_STEPS = 50;
const TOLERANCE = 1e-6;

export interface Example {
  /** An intercept is a feature that is always 1. */
  features: ArrayLike<number>;
  outcome: boolean;
  weight: number;
}

/** An independent normal prior on each coefficient. Every precision must be positive. */
export interface Prior {
  mean: readonly number[];
  precision: readonly number[];
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + exp(-logOdds));
}

export function logit(probability: number): number {
  return log(probability / (1 - probability));
}

export function logOddsOf(coefficients: readonly number[], features: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < coefficients.length; i++) sum += coefficients[i]! * features[i]!;
  return sum;
}

/** The most probable coefficients, by Newton's method. With no examples they are the prior's. */
export function fitLogistic(examples: readonly Example[], prior: Prior): number[] {
  let coefficients = [...prior.mean];
  let loss = lossOf(examples, prior, coefficients);
  for (let step = 0; step < MOST_STEPS; step++) {
    const from = coefficients;
    const lossBefore = loss;
    const direction = newtonDirection(examples, prior, from);
    // A full step overshoots when it starts from confidently wrong coefficients.
    for (let length = 1; length > TOLERANCE && loss === lossBefore; length /= 2) {
      const tried = from.map((value, i) => value - length * direction[i]!);
      const triedLoss = lossOf(examples, prior, tried);
      if (triedLoss < loss) [coefficients, loss] = [tried, triedLoss];
    }
    if (lossBefore - loss <= TOLERANCE * loss) break;
  }
  return coefficients;
}

function lossOf(examples: readonly Example[], prior: Prior, coefficients: number[]): number {
  let loss = 0;
  for (const { features, outcome, weight } of examples) {
    const against = (outcome ? -1 : 1) * logOddsOf(coefficients, features);
    loss += weight * (max(against, 0) + log1p(exp(-abs(against))));
  }
  coefficients.forEach((value, i) => {
    loss += (prior.precision[i]! * (value - prior.mean[i]!) ** 2) / 2;
  });
  return loss;
}

function newtonDirection(
  examples: readonly Example[],
  { mean, precision }: Prior,
  coefficients: number[],
): number[] {
  const size = coefficients.length;
  const gradient = coefficients.map((value, i) => precision[i]! * (value - mean[i]!));
  const lowerHessian = new Float64Array(size * size);
  for (const { features, outcome, weight } of examples) {
    const probability = sigmoid(logOddsOf(coefficients, features));
    const error = weight * (probability - Number(outcome));
    const curvature = weight * probability * (1 - probability);
    for (let i = 0; i < size; i++) {
      const value = features[i]!;
      if (value === 0) continue;
      gradient[i]! += error * value;
      const scaled = curvature * value;
      for (let j = 0; j <= i; j++) lowerHessian[i * size + j]! += scaled * features[j]!;
    }
  }
  const hessian = Matrix.diag([...precision]);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const value = hessian.get(i, j) + lowerHessian[i * size + j]!;
      hessian.set(i, j, value).set(j, i, value);
    }
  }
  return new CholeskyDecomposition(hessian).solve(Matrix.columnVector(gradient)).to1DArray();
}
