import { maxIndex, range, sort, sum } from 'd3-array';
import { OFF_TOPIC } from './corpus.ts';
import { DOCUMENT_TYPES } from './documents.ts';
import type { DocumentType } from './documents.ts';
import type { Week } from './model.ts';

const TOP_WORDS = 10;
const WORDS_IN_A_NAME = 3;
/** A week with fewer words than this says more by what kind of writing it holds. */
const FEW_WORDS = 4;

const TYPE_NAMES: Record<DocumentType, string> = {
  opening: 'Short posts',
  reply: 'Short replies',
  'follow-up': 'Short follow-ups',
  'goal-note': 'Short goal notes',
  submission: 'Handing in work',
};

export interface StateDescription {
  /** Its most telling words, or its kind of activity if it has hardly any. */
  name: string;
  words: string[];
  /** How many student-weeks are in it. */
  weeks: number;
}

/** Names each state, given its weeks, by the words that many of them use and other weeks do not. */
export function describeStates(weeksByState: Week[][], vocabulary: string[]): StateDescription[] {
  const usedIn = weeksByState.map((weeks) => weeksUsing(weeks, vocabulary.length));
  const usedInAll = vocabulary.map((_, word) => sum(usedIn, (counts) => counts[word]));
  const allUses = sum(usedInAll);
  const taken = new Set<string>();
  return weeksByState.map((weeks, state) => {
    const counts = usedIn[state]!;
    const share = sum(counts) / allUses;
    const words = topWords(vocabulary, (word) => surprise(counts[word]!, usedInAll[word]!, share));
    const wordy = sum(weeks, (week) => week.words.length) >= FEW_WORDS * weeks.length;
    const fresh = words.filter((word) => !taken.has(word)).slice(0, WORDS_IN_A_NAME);
    const commonest = maxIndex(DOCUMENT_TYPES, (_, type) => sum(weeks, (week) => week.types[type]));
    const plainName = TYPE_NAMES[DOCUMENT_TYPES[commonest]!];
    const name = fresh.length === 0 || (!wordy && !taken.has(plainName)) ? [plainName] : fresh;
    for (const part of name) taken.add(part);
    return { name: name.join(', '), words, weeks: weeks.length };
  });
}

export function topWords(vocabulary: string[], weightOf: (word: number) => number): string[] {
  const weights = vocabulary.map((word, id) => (word === OFF_TOPIC ? 0 : weightOf(id)));
  return sort(
    range(weights.length).filter((id) => weights[id]! > 0),
    (id) => -weights[id]!,
  )
    .slice(0, TOP_WORDS)
    .map((id) => vocabulary[id]!);
}

function weeksUsing(weeks: Week[], size: number): Int32Array {
  const counts = new Int32Array(size);
  for (const { words } of weeks) for (const word of new Set(words)) counts[word]!++;
  return counts;
}

/** The log likelihood ratio of seeing a word this often in a state with this share of all words. */
function surprise(here: number, everywhere: number, share: number): number {
  const expected = everywhere * share;
  if (here < 2 || here <= expected) return 0;
  const elsewhere = everywhere - here;
  const rest = elsewhere === 0 ? 0 : elsewhere * Math.log(elsewhere / (everywhere - expected));
  return here * Math.log(here / expected) + rest;
}
