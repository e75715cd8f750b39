import { clauseOf, isOfClass, isVerb, isWord, moodOf } from './grammar.ts';
import type { Mood, GrammaticalSubject } from './grammar.ts';
import type { TaggedWord } from './tagger.ts';
import type { WordClass } from './word-classes.ts';
import { MOST_WORDS_IN_AIM, MOST_WORDS_TO_COMPLEMENT } from './thresholds.ts';

/** Who means to do what: "my sister | wanted | to become" is other, past, WANT, ACHIEVE. */
export interface IntentFrame {
  subject: GrammaticalSubject;
  mood: Mood;
  cue: string;
  /** A wish is said outright, a purpose hangs on "to", and the rest only lean towards the future. */
  strength: 'wish' | 'purpose' | 'lean';
  /** What follows the cue: its verb, or else its object. */
  complement: TaggedWord | undefined;
  /** The words after the cue. */
  rest: TaggedWord[];
}

const WISH_CLASSES: WordClass[] = ['WANT', 'HOPE', 'PLAN', 'GOAL'];
const CUE_CLASSES: WordClass[] = [...WISH_CLASSES, 'LIKE', 'NEED', 'TRY', 'EAGER'];
const CUE_WORDS = ['will', 'shall', 'should', 'going', 'looking', 'working', 'here', 'so'];
const LINKING_LEMMAS = ['be', 'can', 'will', 'would', 'do', 'have'];

export function framesOf(tokens: TaggedWord[]): IntentFrame[] {
  const frames: IntentFrame[] = [];
  tokens.forEach((token, at) => {
    const cue = cueAt(tokens, at);
    if (cue === null) return;
    const { subject, from } = clauseOf(tokens, at);
    const mood = moodOf(tokens, from, at);
    const wish = isWish(token) || (mood === 'would' && token.wordClass === 'LIKE');
    const strength = wish ? 'wish' : cue === 'to' ? 'purpose' : 'lean';
    const rest = tokens.slice(at + 1, at + 1 + MOST_WORDS_IN_AIM);
    frames.push({ subject, mood, cue, strength, complement: complementOf(rest), rest });
  });
  return frames;
}

export function isWish(token: TaggedWord): boolean {
  return isOfClass(token, WISH_CLASSES);
}

/** "own live" for the writer's present aim. Otherwise whose it is, or why it is not in force. */
export function stanceOf({ subject, mood }: IntentFrame): string {
  const own = subject === 'I' || subject === 'my' || subject === 'unsaid';
  return `${own ? 'own' : subject} ${mood === 'plain' || mood === 'would' ? 'live' : mood}`;
}

function isCue(token: TaggedWord | undefined): boolean {
  return isOfClass(token, CUE_CLASSES) || isWord(token, CUE_WORDS);
}

function cueAt(tokens: TaggedWord[], at: number): string | null {
  const [token, next] = [tokens[at]!, tokens[at + 1]];
  if (token.lemma === 'will') return 'will';
  if (isCompound(tokens, at)) return null;
  if (isCue(token)) {
    const link = isWord(next, ['to', 'that', 'for', 'i', 'you']) ? `-${next!.word}` : '';
    return (token.wordClass ?? token.word) + link;
  }
  // A bare "to" and a verb gives a purpose: "I signed up to learn".
  return token.word === 'to' && !isCue(tokens[at - 1]) && next && isVerb(next) ? 'to' : null;
}

/** "A lesson plan" is a thing, and nobody's intent. */
function isCompound(tokens: TaggedWord[], at: number): boolean {
  const isNounPlan =
    tokens[at]!.lemma === 'plan' && !isWord(tokens[at + 1], ['to', 'on', 'is', ':']);
  return isNounPlan && tokens[at - 1]?.pos === 'NOUN' && isWord(tokens[at - 2], ['a', 'the']);
}

function complementOf(rest: TaggedWord[]): TaggedWord | undefined {
  const near = rest.slice(0, MOST_WORDS_TO_COMPLEMENT);
  const isTelling = (token: TaggedWord): boolean =>
    (isVerb(token) && !LINKING_LEMMAS.includes(token.lemma)) || isOfClass(token, ['ABLE', 'ROLE']);
  return near.find(isTelling) ?? near.find(({ pos }) => pos === 'NOUN');
}
