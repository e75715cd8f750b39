import { deviation, mean } from 'd3-array';
import type { Example } from './cross-validation.ts';

export interface Standard {
  /** Writes the inputs, rescaled, to `cells` from `start` on. */
  write: (inputs: number[], cells: Float32Array | Float64Array, start: number) => void;
  rescale: (target: number) => number;
  restore: (prediction: number) => number;
}

/**
 * Lets a learner see centred inputs and targets of unit spread, by the training part's own figures.
 * All inputs share one scale, since the axes of an embedding are arbitrary.
 */
export function standardOf(training: Example[]): Standard {
  const centre = centreOf(training);
  const shrink = 1 / (radiusOf(training, centre) || 1);
  const level = mean(training, ({ target }) => target)!;
  const spread = deviation(training, ({ target }) => target) || 1;
  return {
    write(inputs, cells, start) {
      for (let axis = 0; axis < centre.length; axis++)
        cells[start + axis] = (inputs[axis]! - centre[axis]!) * shrink;
    },
    rescale: (target) => (target - level) / spread,
    restore: (prediction) => level + spread * prediction,
  };
}

function centreOf(examples: Example[]): Float64Array {
  const totals = new Float64Array(examples[0]!.inputs.length);
  for (const { inputs } of examples) {
    for (let axis = 0; axis < totals.length; axis++) totals[axis]! += inputs[axis]!;
  }
  return totals.map((total) => total / examples.length);
}

function radiusOf(examples: Example[], centre: Float64Array): number {
  let squares = 0;
  for (const { inputs } of examples) {
    for (let axis = 0; axis < centre.length; axis++) {
      const offset = inputs[axis]! - centre[axis]!;
      squares += offset * offset;
    }
  }
  return Math.sqrt(squares / examples.length);
}
