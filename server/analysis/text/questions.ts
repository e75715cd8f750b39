import type { Post, Topic } from '../../course/record.ts';
import { partsOf } from '../../course/text-parts.ts';
import { openingPostId } from '../../course/threads.ts';
import { FILLER_WORDS, FUNCTION_WORDS } from './english.ts';
import { functionWordsOf, languageOf } from './language.ts';
import { tokensOf } from './tokens.ts';

const LONGEST_QUESTION = 400;
/** A question mark that ends a sentence: not one in an address, or inside a quotation. */
const QUESTION_END = /\?[?!]*(?=\s|$)|[？؟]/g;
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|vs|cf|al|[DM]rs?|Ms|Prof|[A-Z]))[.!?…]+["'”’)\]]*\s+|[。！？؟\n]\s*/g;
const TAG =
  /,\s*(?:right|no|yes|ok|okay|eh|huh|you know|(?:is|are|do|does|did|was|wo|would|could)n['’]t \w+(?: think| agree)?)\W*$/i;

/** Words with which one asks for a reply, whatever the subject. */
// prettier-ignore
const EMPTY_WORDS = new Set([
  ...FUNCTION_WORDS, ...FILLER_WORDS,
  ...`thoughts opinion opinions view views idea ideas suggestion suggestions advice help comments
  feedback question questions disagree believe sense similar experience experiences experienced
  noticed surprise surprised wrong missing correct true guys y'all folks class classmates people
  topic post wonder wondering curious hear felt happening happen happened going explain
  opinan opinas piensan piensas creen crees parece acuerdo ustedes pensez penses avis accord
  denkt meint acham acha`.split(/\s+/),
]);

/** The words that say what a question is about. */
export function subjectWordsOf(question: string): string[] {
  const tokens = tokensOf(question);
  const functionWords = functionWordsOf(languageOf(tokens));
  return tokens.filter((token) => !EMPTY_WORDS.has(token) && !functionWords.has(token));
}

/**
 * The last real question in a text, as written. One that only asks for a reply ("What do you
 * think?") is none, nor is a statement with a tag, nor a question copied from the prompt.
 */
export function questionIn(text: string, prompt = ''): string | null {
  for (const { index, 0: mark } of [...text.matchAll(QUESTION_END)].reverse()) {
    const from = Math.max(0, index - LONGEST_QUESTION);
    const before = text.slice(from, index);
    const previous = [...before.matchAll(SENTENCE_END)].at(-1);
    if (!previous && from > 0) continue;
    const words = before.slice(previous ? previous.index + previous[0].length : 0).trim();
    if (isReal(words) && !isCopied(words, prompt)) return words + mark;
  }
  return null;
}

/** The question that a post asks. A student's topic may ask it in its title. */
export function questionOf(topic: Topic, { id, text, deleted }: Post): string | null {
  if (deleted) return null;
  const isTitled = topic.kind === 'open' && (id === openingPostId(topic.id) || id === topic.id);
  return (isTitled ? questionIn(topic.title) : null) ?? questionIn(text, topic.text);
}

function isReal(sentence: string): boolean {
  if (TAG.test(sentence)) return false;
  const formulas = partsOf(sentence).filter(({ kind }) => kind === 'maths');
  const length = subjectWordsOf(sentence).length + formulas.length;
  // "What is entropy?" needs no more. "Does that resonate with you?" does.
  return length >= (/\b(?:you|your|anyone|anybody|everyone)\b/i.test(sentence) ? 2 : 1);
}

function isCopied(sentence: string, prompt: string): boolean {
  if (!prompt.includes('?')) return false;
  return tokensOf(prompt).join(' ').includes(tokensOf(sentence).join(' '));
}
