import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { adamGains, createWorkspace, roundUp } from '../maths/workspace.ts';
import type { Learner } from './cross-validation.ts';
import { kernel } from './kernel.ts';
import { standardOf } from './standardize.ts';
import {
  BATCH_SIZE,
  HIDDEN_UNITS,
  LEARNING_RATE,
  MEAN_DECAY,
  MOST_CHECKS,
  PATIENCE,
  SQUARE_DECAY,
  STEPS_PER_CHECK,
  VALIDATION_SHARE,
} from './thresholds.ts';

const SEED = 0.75;
const DAMPING = 1e-8;

/** One hidden layer of ReLU units, trained by Adam and stopped early on a held-out fifth. */
export const learnNetwork: Learner = (examples, unseen) => {
  const { write, rescale, restore } = standardOf(examples);
  const validating = Math.ceil(VALIDATION_SHARE * examples.length);
  const training = examples.length - validating;
  // The first training rows come again after the last, so that every batch is one stretch of rows.
  const seen = examples.concat(
    range(BATCH_SIZE).map((row) => examples[validating + (row % training)]!),
  );
  const rows = seen.map(({ inputs }) => inputs).concat(unseen);
  const network = createNetwork(rows.length, examples[0]!.inputs.length);
  rows.forEach((inputs, row) => {
    write(inputs, network.cells, row * network.width);
  });
  network.targets.set(seen.map(({ target }) => rescale(target)));

  let best = { weights: network.weights.slice(), error: Infinity, check: 0 };
  for (let check = 0, step = 0; check < MOST_CHECKS && check - best.check <= PATIENCE; check++) {
    const error = squaredError(network.predict(0, validating), network.targets);
    if (error < best.error) best = { weights: network.weights.slice(), error, check };
    for (; step < (check + 1) * STEPS_PER_CHECK; step++)
      network.train(validating + ((step * BATCH_SIZE) % training), step + 1);
  }
  network.weights.set(best.weights);
  return Array.from(network.predict(seen.length, unseen.length), restore);
};

interface Network {
  /** `width` to a row: the inputs, a 1 for the units' biases, and padding. */
  cells: Float32Array;
  width: number;
  targets: Float32Array;
  weights: Float32Array;
  /** The result holds until the next call. */
  predict: (first: number, count: number) => Float32Array;
  /** One step on the batch that starts at row `first`. */
  train: (first: number, step: number) => void;
}

function createNetwork(count: number, size: number): Network {
  const [height, width] = [count + 3, roundUp(size + 1, 4)];
  const floats = (width + 1) * HIDDEN_UNITS + 4;
  const { buffer, at } = createWorkspace(kernel, {
    ...{ rows: height * width, hidden: height * HIDDEN_UNITS, outputs: count, targets: count },
    ...{ weights: floats, pulls: floats, means: floats, squares: floats },
  });
  const cells = new Float32Array(buffer, at.rows, count * width);
  for (let row = 0; row < count; row++) cells[row * width + size] = 1;

  // Output weights start at zero, so that the untrained network is the baseline.
  const weights = new Float32Array(buffer, at.weights, floats);
  const random = randomLcg(SEED);
  for (let unit = 0; unit < HIDDEN_UNITS; unit++)
    for (let axis = 0; axis < size; axis++) weights[axis * HIDDEN_UNITS + unit] = random() - 0.5;

  const stretch = (first: number, rows: number): number[] => [
    at.rows + 4 * first * width,
    rows,
    width,
    at.weights,
    HIDDEN_UNITS,
    at.hidden,
    at.outputs,
  ];
  return {
    cells,
    width,
    targets: new Float32Array(buffer, at.targets, count),
    weights,
    predict(first, rows) {
      kernel.predict(...stretch(first, rows));
      return new Float32Array(buffer, at.outputs, rows);
    },
    train(first, step) {
      const batch = stretch(first, BATCH_SIZE);
      kernel.predict(...batch);
      kernel.pullTowards(at.targets + 4 * first, at.pulls, ...batch);
      const gains = adamGains(step, MEAN_DECAY, SQUARE_DECAY);
      kernel.climb(
        at.weights,
        at.pulls,
        at.means,
        at.squares,
        floats,
        LEARNING_RATE,
        0,
        ...gains,
        DAMPING,
      );
    },
  };
}

function squaredError(predictions: Float32Array, targets: Float32Array): number {
  let total = 0;
  for (let row = 0; row < predictions.length; row++) {
    const miss = predictions[row]! - targets[row]!;
    total += miss * miss;
  }
  return total;
}
