import type Stopword from 'stopword';
import { loadPackage } from '../packages.ts';
import { FUNCTION_WORDS } from './english.ts';

const stopword = loadPackage('stopword') as typeof Stopword;

type LanguageCode = Exclude<keyof typeof stopword, 'removeStopwords'>;

/** English comes first, so it wins a tie. */
// prettier-ignore
const LANGUAGES: LanguageCode[] = [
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

/** Running English has about twice this share of function words, and other languages far less. */
export const CLEARLY_ENGLISH = 0.25;

const LANGUAGES_OF_WORD = new Map<string, number[]>();
LANGUAGES.forEach((language, index) => {
  for (const word of functionWordsOf(language)) {
    LANGUAGES_OF_WORD.set(word, [...(LANGUAGES_OF_WORD.get(word) ?? []), index]);
  }
});

/** The language whose function words the text uses most. English, when there is no evidence. */
export function languageOf(tokens: string[]): LanguageCode {
  const hits = LANGUAGES.map(() => 0);
  for (const token of tokens)
    for (const index of LANGUAGES_OF_WORD.get(token) ?? []) hits[index]!++;
  if (hits[0]! >= CLEARLY_ENGLISH * tokens.length) return 'eng';
  return LANGUAGES[hits.indexOf(Math.max(...hits))]!;
}

export function functionWordsOf(language: LanguageCode): ReadonlySet<string> {
  return FUNCTION_WORDS_OF.get(language)!;
}
