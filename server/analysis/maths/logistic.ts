import { minimise } from './newton.ts';
import type { Prior } from './newton.ts';

const { abs, exp, log, log1p, max } = Math;

export interface LabelledExample {
  /** An intercept is a feature that is always 1. */
  features: ArrayLike<number>;
  outcome: boolean;
  weight: number;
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

/** The most probable coefficients. With no examples they are the prior's. */
export function fitLogistic(examples: readonly LabelledExample[], prior: Prior): number[] {
  return minimise(
    {
      at: (coefficients) => lossOf(examples, coefficients),
      addSlopes: (coefficients, gradient, lowerHessian) => {
        for (const example of examples) addSlopes(example, coefficients, gradient, lowerHessian);
      },
    },
    prior,
  );
}

function lossOf(examples: readonly LabelledExample[], coefficients: number[]): number {
  let loss = 0;
  for (const { features, outcome, weight } of examples) {
    const against = (outcome ? -1 : 1) * logOddsOf(coefficients, features);
    loss += weight * (max(against, 0) + log1p(exp(-abs(against))));
  }
  return loss;
}

function addSlopes(
  { features, outcome, weight }: LabelledExample,
  coefficients: number[],
  gradient: number[],
  lowerHessian: Float64Array,
): void {
  const size = coefficients.length;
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
