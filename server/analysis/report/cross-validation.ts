import { mean, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { FOLDS } from './thresholds.ts';

export interface Example {
  inputs: number[];
  target: number;
}

/** Predicts the target for each of the unseen inputs. */
export type Learner = (training: Example[], unseen: number[][]) => number[];

const SEED = 0.25;

/** The baseline of the study. */
export const learnMean: Learner = (training, unseen) => {
  const average = mean(training, ({ target }) => target)!;
  return unseen.map(() => average);
};

/** The RMSE over all examples, each predicted from the other folds. The folds are seeded. */
export function crossValidate(examples: Example[], learn: Learner): number {
  const shuffled = shuffler(randomLcg(SEED))([...examples]);
  let squares = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const held = shuffled.filter((_, index) => index % FOLDS === fold);
    const predictions = learn(
      shuffled.filter((_, index) => index % FOLDS !== fold),
      held.map(({ inputs }) => inputs),
    );
    for (const [index, { target }] of held.entries())
      squares += (predictions[index]! - target) ** 2;
  }
  return Math.sqrt(squares / examples.length);
}

/** The share of the baseline's error that a model removes. Negative when it does worse. */
export function gainOver(baseline: number, error: number): number {
  return (baseline - error) / baseline;
}
