import { maxIndex } from 'd3-array';
import { sigmoid } from '../maths/logistic.ts';
import { featuresOf } from './features.ts';
import { hasForeignPart, isForeignGoal } from './foreign.ts';
import { sentencesOf } from './sentences.ts';
import { goalModelOf } from './model.ts';
import type { GoalModel } from './model.ts';
import type { NoteVerdict } from './types.ts';
import stored from './weights.json' with { type: 'json' };
import { DOUBTFUL_PROBABILITY, LONGEST_JUDGED_TEXT } from './thresholds.ts';

export type Judgement = Omit<NoteVerdict, 'noteId' | 'checksum'>;

let shipped: GoalModel | undefined;

function shippedModel(): GoalModel {
  return (shipped ??= goalModelOf(stored.names.map((name, i) => [name, stored.weights[i]!])));
}

/** Whether a text states its writer's own goal. A note scores as its best sentence does. */
export function judgeGoal(text: string, model: GoalModel = shippedModel()): Judgement {
  const read = text.slice(0, LONGEST_JUDGED_TEXT);
  const sentences = sentencesOf(read);
  const logOdds = featuresOf(sentences).map(model);
  const best = maxIndex(logOdds);
  const probability = Math.round(1000 * sigmoid(logOdds[best] ?? -Infinity)) / 1000;
  const sure = probability >= DOUBTFUL_PROBABILITY.to;
  const sentence = probability > DOUBTFUL_PROBABILITY.from ? sentences[best]! : null;
  if (sure ? isForeignGoal(sentence!) : hasForeignPart(read, sentences)) {
    return { hasGoal: false, probability: 0.5, needsReview: true, foreign: true, sentence: null };
  }
  return {
    hasGoal: probability > 0.5,
    probability,
    needsReview: !sure && (sentence !== null || text.length > LONGEST_JUDGED_TEXT),
    foreign: false,
    sentence: sentence?.span ?? null,
  };
}

/** Loads the language model, which takes a quarter of a second that no page should wait for. */
export function prepareClassifier(): void {
  judgeGoal('My goal is to learn how this works.');
}
