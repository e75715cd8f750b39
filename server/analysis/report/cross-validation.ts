import { mean, range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { FOLDS } from './thresholds.ts';

export interface Example {
  inputs: number[];
  target: number;
}

export type Predictor = (inputs: number[]) => number;
export type Learner = (training: Example[]) => Predictor;

const SEED = 0.25;

/** The baseline of the study. */
export const learnMean: Learner = (training) => {
  const average = mean(training, ({ target }) => target)!;
  return () => average;
};

/** The RMSE over all examples, each predicted from the other folds. The folds are seeded. */
export function crossValidate(examples: Example[], learn: Learner): number {
  const shuffled = shuffler(randomLcg(SEED))([...examples]);
  const squares = range(FOLDS).flatMap((fold) => {
    const predict = learn(shuffled.filter((_, index) => index % FOLDS !== fold));
    return shuffled
      .filter((_, index) => index % FOLDS === fold)
      .map(({ inputs, target }) => (predict(inputs) - target) ** 2);
  });
  return Math.sqrt(mean(squares)!);
}

/** The share of the baseline's error that a model removes. Negative when it does worse. */
export function gainOver(baseline: number, error: number): number {
  return (baseline - error) / baseline;
}
