import { languageOf } from '../text/language.ts';
import { tokensOf } from '../text/tokens.ts';
import type { Sentence } from './sentences.ts';
import { isEnglishWord } from './tagger.ts';

/** Shares of unknown words: enough with another language's function words, and enough alone. */
const [SUSPECT, FOREIGN] = [0.25, 0.5];
/** A little lower, since the tagger divides a text into words in its own way. */
const WORTH_CHECKING = 0.2;
const BEYOND_LATIN = /[\u0250-\u1fff\u2c00-\uffff]/;

/** In "Learn Kotlin, Gradle", most words are names that no dictionary has. */
export function isForeignGoal({ text, tokens }: Sentence): boolean {
  const words = wordsOf(text);
  return isForeign(words) && !(tokens[0]!.wordClass === 'GROW' && languageOf(words) === 'eng');
}

export function hasForeignPart(text: string, sentences: Sentence[]): boolean {
  if (!BEYOND_LATIN.test(text) && looksEnglish(sentences)) return false;
  return isForeign(wordsOf(text)) || sentences.some(isForeignPassage);
}

/** By the words already tagged, which spares most notes a second reading. */
function looksEnglish(sentences: Sentence[]): boolean {
  let [allWords, allUnknown] = [0, 0];
  for (const { tokens, leadIn } of sentences) {
    // Its lead-in may be missing from the sentences.
    if (leadIn?.tokens.some(({ isEnglish }) => isEnglish === false)) return false;
    let [words, unknown] = [0, 0];
    for (const { isEnglish } of tokens) {
      if (isEnglish !== null) words++;
      if (isEnglish === false) unknown++;
    }
    if (unknown > 1 && unknown > WORTH_CHECKING * words) return false;
    allWords += words;
    allUnknown += unknown;
  }
  return allUnknown < WORTH_CHECKING * allWords;
}

/** A greeting or a name from elsewhere does not make a note foreign, but a whole sentence does. */
function isForeignPassage({ text }: Sentence): boolean {
  const words = wordsOf(text);
  return words.length >= 4 && isForeign(words) && languageOf(words) !== 'eng';
}

/** A lone Latin letter is more often a symbol than a word. */
function wordsOf(text: string): string[] {
  return tokensOf(text).filter((word) => !/^[b-hj-z]\d*$/.test(word));
}

function isForeign(words: string[]): boolean {
  const unknown = words.filter((word) => !isEnglishWord(word)).length / words.length;
  return unknown > FOREIGN || (unknown > SUSPECT && languageOf(words) !== 'eng');
}
