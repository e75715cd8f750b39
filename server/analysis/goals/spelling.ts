import { group } from 'd3-array';
import { FUNCTION_WORDS } from '../text/english.ts';
import { WORD_CLASSES } from './word-classes.ts';

const INFORMAL = new Map(
  Object.entries({
    "i'm": 'i am',
    im: 'i am',
    iam: 'i am',
    id: 'i would',
    ive: 'i have',
    ima: 'i am going to',
    wanna: 'want to',
    wana: 'want to',
    gonna: 'going to',
    gotta: 'need to',
    tryna: 'trying to',
    dont: 'do not',
    didnt: 'did not',
    cant: 'can not',
    wont: 'will not',
    u: 'you',
    ur: 'your',
    thx: 'thanks',
    idk: 'i do not know',
    alot: 'a lot',
    luv: 'love',
    jus: 'just',
    bc: 'because',
    cuz: 'because',
    coz: 'because',
    thru: 'through',
    prereq: 'prerequisite',
    prereqs: 'prerequisites',
  }),
);

/** The words that a verdict turns on, by first letter, the likeliest first. Other words are left as typed. */
const KEY_WORDS = group(
  [
    ...'would hoping planning aiming trying going looking taking learning becoming goals skills'.split(
      ' ',
    ),
    ...WORD_CLASSES.keys(),
    ...FUNCTION_WORDS,
    'really',
    'get',
  ].filter((word) => word.length >= 3),
  (word) => word[0],
);

/** Spells out chat forms, and mends an unknown word that is one slip away from a key word. */
export function respell(word: string, isKnown: (word: string) => boolean): string {
  const informal = INFORMAL.get(word);
  if (informal) return informal;
  if (word.length < 3 || word.includes("'") || isKnown(word)) return word;
  return KEY_WORDS.get(word[0])?.find((key) => isOneSlipFrom(word, key)) ?? word;
}

/** After the first, one letter added, dropped, changed, or swapped with the next. */
function isOneSlipFrom(typed: string, word: string): boolean {
  if (Math.abs(typed.length - word.length) > 1) return false;
  let at = 1;
  while (at < typed.length && typed[at] === word[at]) at++;
  const agree = (i: number, j: number): boolean => typed.slice(at + i) === word.slice(at + j);
  const swapped = typed[at] === word[at + 1] && typed[at + 1] === word[at];
  return agree(1, 0) || agree(0, 1) || agree(1, 1) || (swapped && agree(2, 2));
}
