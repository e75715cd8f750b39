import { mean } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Example } from './cross-validation.ts';
import { standardized } from './standardize.ts';
import {
  BATCH_SIZE,
  HIDDEN_UNITS,
  LEARNING_RATE,
  MOST_CHECKS,
  PATIENCE,
  STEPS_PER_CHECK,
  VALIDATION_SHARE,
} from './thresholds.ts';

const { sqrt } = Math;

const SEED = 0.75;

/**
 * One hidden layer of ReLU units, trained by Adam and stopped early on a held-out fifth.
 * Each unit holds its input weights, its bias and its output weight. The output's bias comes last.
 */
export const learnNetwork = standardized((examples) => {
  const validation = examples.slice(0, Math.ceil(VALIDATION_SHARE * examples.length));
  const training = examples.slice(validation.length);
  const weights = startingWeights(examples[0]!.inputs.length);
  const slopes = new Float64Array(weights.length);
  const descend = adam(weights);
  const hidden = new Float64Array(HIDDEN_UNITS);

  let best = { weights, error: Infinity, check: 0 };
  for (let check = 0, next = 0; check < MOST_CHECKS && check - best.check <= PATIENCE; check++) {
    const error = mean(
      validation,
      ({ inputs, target }) => (forward(weights, inputs, hidden) - target) ** 2,
    )!;
    if (error < best.error) best = { weights: weights.slice(), error, check };
    for (let step = 0; step < STEPS_PER_CHECK; step++) {
      for (let i = 0; i < BATCH_SIZE; i++)
        addSlopes(weights, training[next++ % training.length]!, hidden, slopes);
      descend(slopes);
      slopes.fill(0);
    }
  }
  return (inputs) => forward(best.weights, inputs, hidden);
});

/** Output weights start at zero, so that the untrained network is the baseline. */
function startingWeights(size: number): Float64Array {
  const random = randomLcg(SEED);
  return Float64Array.from({ length: HIDDEN_UNITS * (size + 2) + 1 }, (_, index) =>
    index % (size + 2) < size && index < HIDDEN_UNITS * (size + 2) ? random() - 0.5 : 0,
  );
}

/** Leaves each unit's activation in `hidden`. */
function forward(weights: Float64Array, inputs: number[], hidden: Float64Array): number {
  const size = inputs.length;
  let output = weights[weights.length - 1]!;
  // Two units at a time, so that one sum need not wait for its own last addition.
  for (let unit = 0, at = 0; unit < HIDDEN_UNITS; unit += 2, at += 2 * (size + 2)) {
    const next = at + size + 2;
    let total = weights[at + size]!;
    let nextTotal = weights[next + size]!;
    for (let axis = 0; axis < size; axis++) {
      total += weights[at + axis]! * inputs[axis]!;
      nextTotal += weights[next + axis]! * inputs[axis]!;
    }
    output += weights[at + size + 1]! * (hidden[unit] = total > 0 ? total : 0);
    output += weights[next + size + 1]! * (hidden[unit + 1] = nextTotal > 0 ? nextTotal : 0);
  }
  return output;
}

function addSlopes(
  weights: Float64Array,
  { inputs, target }: Example,
  hidden: Float64Array,
  slopes: Float64Array,
): void {
  const size = inputs.length;
  const error = forward(weights, inputs, hidden) - target;
  slopes[slopes.length - 1]! += error;
  for (let unit = 0, at = 0; unit < HIDDEN_UNITS; unit++, at += size + 2) {
    if (hidden[unit] === 0) continue;
    const blame = error * weights[at + size + 1]!;
    for (let axis = 0; axis < size; axis++) slopes[at + axis]! += blame * inputs[axis]!;
    slopes[at + size]! += blame;
    slopes[at + size + 1]! += error * hidden[unit]!;
  }
}

function adam(weights: Float64Array): (slopes: Float64Array) => void {
  const means = new Float64Array(weights.length);
  const squares = new Float64Array(weights.length);
  let step = 0;
  return (slopes) => {
    step++;
    const rate = (LEARNING_RATE * sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);
    for (let i = 0; i < weights.length; i++) {
      means[i] = 0.9 * means[i]! + 0.1 * slopes[i]!;
      squares[i] = 0.999 * squares[i]! + 0.001 * slopes[i]! ** 2;
      weights[i]! -= (rate * means[i]!) / (sqrt(squares[i]!) + 1e-8);
    }
  };
}
