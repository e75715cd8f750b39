import type { Id } from '../../course/record.ts';
import type { Corpus } from '../embedding/sentences.ts';
import type { EmbeddingSetting } from '../embedding/settings.ts';
import { embedCorpus } from '../embedding/student2vec.ts';
import type { Embedding } from '../embedding/types.ts';
import { crossValidate, gainOver, learnMean } from './cross-validation.ts';
import type { Learner } from './cross-validation.ts';
import { learnNetwork } from './network.ts';
import { learnRegression } from './regression.ts';

export type PredictorKind = 'network' | 'regression';

/** One target under one setting. */
export interface Trial extends Record<PredictorKind, { rmse: number; gain: number }> {
  setting: EmbeddingSetting;
  baselineRmse: number;
}

/** All that one setting's trials need, as plain data that another thread can take. */
export interface Experiment {
  corpus: Corpus;
  setting: EmbeddingSetting;
  /** For each target, the students and their values. */
  targets: [Id, number][][];
}

/** One for each target. */
export function trialsOf({ corpus, setting, targets }: Experiment): Trial[] {
  const embedding = embedCorpus(corpus, setting);
  return targets.map((cases) => ({ setting, ...predict(cases, embedding) }));
}

function predict(cases: [Id, number][], embedding: Embedding): Omit<Trial, 'setting'> {
  const examples = cases.map(([id, target]) => ({ inputs: embedding.get(id)!, target }));
  const baselineRmse = crossValidate(examples, learnMean);
  const judge = (learn: Learner): Trial[PredictorKind] => {
    const rmse = crossValidate(examples, learn);
    return { rmse, gain: gainOver(baselineRmse, rmse) };
  };
  return { baselineRmse, network: judge(learnNetwork), regression: judge(learnRegression) };
}
