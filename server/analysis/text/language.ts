import type Stopword from 'stopword';
import { loadPackage } from '../packages.ts';
import { FUNCTION_WORDS } from './english.ts';

const stopword = loadPackage('stopword') as typeof Stopword;

type Language = Exclude<keyof typeof stopword, 'removeStopwords'>;

/** English comes first, so it wins a tie. */
// prettier-ignore
const LANGUAGES: Language[] = [
  'eng', 'spa', 'fra', 'deu', 'por', 'ita', 'nld', 'swe', 'nob', 'dan', 'fin', 'pol', 'ces', 'hun',
  'ron', 'tur', 'ind', 'tgl', 'swa', 'vie', 'rus', 'ukr', 'ell', 'ara', 'fas', 'heb', 'hin', 'ben',
  'zho', 'jpn', 'kor', 'tha',
];

const FUNCTION_WORDS_OF = new Map(
  LANGUAGES.map((language) => [
    language,
    new Set(language === 'eng' ? FUNCTION_WORDS : stopword[language]),
  ]),
);
const ENGLISH = FUNCTION_WORDS_OF.get('eng')!;

/** Running English has about twice this share of function words, and other languages far less. */
const CLEARLY_ENGLISH = 0.25;

/** The language whose function words the text uses most. English, when there is no evidence. */
export function languageOf(tokens: string[]): Language {
  const hitsIn = (words: Set<string>): number =>
    tokens.reduce((hits, token) => hits + Number(words.has(token)), 0);
  let best: Language = 'eng';
  let mostHits = hitsIn(ENGLISH);
  if (mostHits >= CLEARLY_ENGLISH * tokens.length) return best;
  for (const [language, words] of FUNCTION_WORDS_OF) {
    const hits = hitsIn(words);
    if (hits > mostHits) [best, mostHits] = [language, hits];
  }
  return best;
}

export function functionWordsOf(language: Language): ReadonlySet<string> {
  return FUNCTION_WORDS_OF.get(language)!;
}
