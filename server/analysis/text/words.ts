import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { FILLER_WORDS, FUNCTION_WORDS } from './english.ts';
import { functionWordsOf, languageOf } from './language.ts';
import { tokensOf } from './tokens.ts';

const EMPTY_WORDS = new Set([...FUNCTION_WORDS, ...FILLER_WORDS]);
const LONGEST_WORD = 40;
const IDEOGRAPH = /\p{sc=Han}/u;

/** Decides once for each spelling in a course whether it is a content word, and which. */
interface Lexicon {
  names: Set<string>;
  /** Null for a spelling that is dropped. */
  words: Map<string, string | null>;
}

const lexiconOf = memo((course: Course): Lexicon => ({
  names: new Set(course.people.flatMap(({ name }) => tokensOf(name))),
  words: new Map(),
}));

/** What a text is about: no function words, links, mentions, formulas or names of the class. */
export function contentWords(course: Course, text: string): string[] {
  const { names, words } = lexiconOf(course);
  const tokens = tokensOf(text);
  const language = languageOf(tokens);
  const foreign = language === 'eng' ? null : functionWordsOf(language);
  const content: string[] = [];
  for (const token of tokens) {
    let word = words.get(token);
    if (word === undefined) words.set(token, (word = wordFor(token, names)));
    if (word !== null && !foreign?.has(token)) content.push(word);
  }
  return content;
}

/** Every post's content words, by post id. An open topic's title counts as part of its first post. */
export const postWordsOf = memo((course: Course): Map<Id, string[]> => {
  const topics = topicsById(course);
  return new Map(
    course.posts.map(({ id, topicId, parentId, text }) => {
      const topic = topics.get(topicId);
      const titled = parentId === null && text !== '' && topic?.kind === 'open';
      return [id, contentWords(course, titled ? `${topic.title}\n${text}` : text)];
    }),
  );
});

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
