import type { Course, CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Post } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { FILLER_WORDS, FUNCTION_WORDS } from './english.ts';
import { CLEARLY_ENGLISH, functionWordsOf, languageOf } from './language.ts';
import { tokensOf } from './tokens.ts';

const EMPTY_WORDS = new Set([...FUNCTION_WORDS, ...FILLER_WORDS]);
const LONGEST_WORD = 40;
const IDEOGRAPH = /\p{sc=Han}/u;

/** Decides once for each spelling in a course whether it is a content word, and which. */
interface Lexicon {
  names: Set<string>;
  /** `word` is null for a spelling that is dropped. */
  spellings: Map<string, { word: string | null; isEnglishFunctionWord: boolean }>;
}

const lexiconOf = memo((course: CourseOutline): Lexicon => ({
  names: new Set(course.people.flatMap(({ name }) => tokensOf(name))),
  spellings: new Map(),
}));

/** What a text is about: no function words, links, mentions, formulas or names of the class. */
export function contentWords(course: CourseOutline, text: string): string[] {
  const { names, spellings } = lexiconOf(course);
  const tokens = tokensOf(text);
  const content: string[] = [];
  let englishFunctionWords = 0;
  for (const token of tokens) {
    let spelling = spellings.get(token);
    if (!spelling) {
      spelling = {
        word: wordFor(token, names),
        isEnglishFunctionWord: functionWordsOf('eng').has(token),
      };
      spellings.set(token, spelling);
    }
    if (spelling.word !== null) content.push(spelling.word);
    if (spelling.isEnglishFunctionWord) englishFunctionWords++;
  }
  if (englishFunctionWords >= CLEARLY_ENGLISH * tokens.length) return content;
  const functionWords = functionWordsOf(languageOf(tokens));
  return tokens
    .filter((token) => !functionWords.has(token))
    .map((token) => spellings.get(token)!.word)
    .filter((word) => word !== null);
}

/** An open topic's title counts as part of its first post. */
export function postWords(course: Course, { topicId, parentId, text }: Post): string[] {
  const topic = parentId === null && text !== '' ? topicsById(course).get(topicId) : undefined;
  return contentWords(course, topic?.kind === 'open' ? `${topic.title}\n${text}` : text);
}

/** The form in which `contentWords` has given a token, if it has. */
export function contentWordOf(course: Course, token: string): string | null {
  return lexiconOf(course).spellings.get(token)?.word ?? null;
}

function wordFor(token: string, names: Set<string>): string | null {
  const bare = token.replace(/'s$|^(?:[cdjlmnst]|qu)'/, '');
  const word = singularOf(bare);
  const sized = word.length <= LONGEST_WORD && (word.length > 1 || IDEOGRAPH.test(word));
  const empty = [token, bare, word].some((form) => EMPTY_WORDS.has(form) || names.has(form));
  return sized && !empty ? word : null;
}

/** Plurals only: a full stemmer would leave stumps that pages could not show. */
function singularOf(word: string): string {
  if (
    !/^[a-z]{3,}s$/.test(word) ||
    /(?:[isu]s|ics|as|os|series|species|trices|news|lens)$/.test(word)
  ) {
    return word;
  }
  if (/.{2}[^aeiov]ies$/.test(word)) return `${word.slice(0, -3)}y`;
  return word.slice(0, /(?:ss|x|ch|sh)es$/.test(word) ? -2 : -1);
}
