import { maxIndex, sum } from 'd3-array';
import { sigmoid } from '../maths/logistic.ts';
import { languageOf } from '../text/language.ts';
import { tokensOf } from '../text/tokens.ts';
import { featuresOf } from './features.ts';
import { isEnglishWord, sentencesOf } from './sentences.ts';
import type { Sentence } from './sentences.ts';
import type { NoteVerdict } from './types.ts';
import stored from './weights.json' with { type: 'json' };
import { DOUBTFUL_PROBABILITY, LONGEST_JUDGED_TEXT } from './thresholds.ts';

export type Judgement = Omit<NoteVerdict, 'noteId' | 'checksum'>;

/** Each feature's share of a sentence's log odds. */
export type GoalWeights = ReadonlyMap<string, number>;

let shipped: GoalWeights | undefined;

function shippedWeights(): GoalWeights {
  return (shipped ??= new Map(stored.names.map((name, i) => [name, stored.weights[i]!])));
}

/** Whether a text states its writer's own goal. A note scores as its best sentence does. */
export function judgeGoal(text: string, weights: GoalWeights = shippedWeights()): Judgement {
  const read = text.slice(0, LONGEST_JUDGED_TEXT);
  const sentences = sentencesOf(read);
  const logOdds = featuresOf(sentences).map((features) =>
    sum(features, ([name, value]) => value * (weights.get(name) ?? 0)),
  );
  const best = maxIndex(logOdds);
  const probability = Math.round(1000 * sigmoid(logOdds[best] ?? -Infinity)) / 1000;
  const sure = probability >= DOUBTFUL_PROBABILITY.to;
  const sentence = probability > DOUBTFUL_PROBABILITY.from ? sentences[best]! : null;
  if (sure ? isForeignGoal(sentence!) : isForeign(read) || sentences.some(isForeignPassage)) {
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

/** In "Learn Kotlin, Gradle", most words are names that no dictionary has. */
function isForeignGoal({ text, tokens }: Sentence): boolean {
  const opensInEnglish = tokens[0]!.wordClass === 'GROW' && languageOf(wordsOf(text)) === 'eng';
  return !opensInEnglish && isForeign(text);
}

/** A greeting or a name from elsewhere does not make a note foreign, but a whole sentence does. */
function isForeignPassage({ text }: Sentence): boolean {
  const words = wordsOf(text);
  return words.length >= 4 && languageOf(words) !== 'eng' && isForeign(text);
}

/** A lone Latin letter is more often a symbol than a word. */
function wordsOf(text: string): string[] {
  return tokensOf(text).filter((word) => !/^[b-hj-z]\d*$/.test(word));
}

function isForeign(text: string): boolean {
  const words = wordsOf(text);
  const unknown = words.filter((word) => !isEnglishWord(word)).length / words.length;
  return unknown > (languageOf(words) === 'eng' ? 0.5 : 0.25);
}
