import { deviation, mean } from 'd3-array';
import type { Example, Learner } from './cross-validation.ts';

/**
 * Lets a learner see centred inputs and targets of unit spread, by the training part's own figures.
 * All inputs share one scale, since the axes of an embedding are arbitrary.
 */
export function standardized(learn: Learner): Learner {
  return (training: Example[]) => {
    const centre = training[0]!.inputs.map((_, axis) =>
      mean(training, ({ inputs }) => inputs[axis])!,
    );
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
