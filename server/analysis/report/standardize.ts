import { deviation, mean } from 'd3-array';
import type { Example, Learner } from './cross-validation.ts';

/**
 * Lets a learner see centred inputs and targets of unit spread, by the training part's own figures.
 * All inputs share one scale, since the axes of an embedding are arbitrary.
 */
export function standardized(learn: Learner): Learner {
  return (training: Example[]) => {
    const centre = centreOf(training);
    const squaredDistance = ({ inputs }: Example): number =>
      inputs.reduce((total, value, axis) => total + (value - centre[axis]!) ** 2, 0);
    const radius = Math.sqrt(mean(training, squaredDistance)!) || 1;
    const level = mean(training, ({ target }) => target)!;
    const spread = deviation(training, ({ target }) => target) || 1;

    const rescale = (inputs: number[]): number[] =>
      inputs.map((value, axis) => (value - centre[axis]!) / radius);
    const predict = learn(
      training.map(({ inputs, target }) => ({
        inputs: rescale(inputs),
        target: (target - level) / spread,
      })),
    );
    return (inputs) => level + spread * predict(rescale(inputs));
  };
}

function centreOf(examples: Example[]): number[] {
  const totals = examples[0]!.inputs.map(() => 0);
  for (const { inputs } of examples) {
    for (let axis = 0; axis < totals.length; axis++) totals[axis]! += inputs[axis]!;
  }
  return totals.map((total) => total / examples.length);
}
