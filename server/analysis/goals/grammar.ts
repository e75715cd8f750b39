import type { TaggedWord } from './tagger.ts';
import type { WordClass } from './word-classes.ts';

/** `the` owns "the goal" when nobody is named, and `course` is "this" or "this class". */
export type GrammaticalSubject = 'I' | 'we' | 'my' | 'the' | 'course' | 'you' | 'other' | 'unsaid';
export type Mood = 'plain' | 'would' | 'past' | 'negated' | 'supposed' | 'asked' | 'reported';

export interface Clause {
  subject: GrammaticalSubject;
  /** The index of its first token. */
  from: number;
}

const SPEAKERS = new Map<string, GrammaticalSubject>(
  Object.entries({ i: 'I', we: 'we', our: 'we', my: 'my', mine: 'my' } as const),
);
const DETERMINERS = ['my', 'our', 'your', 'his', 'her', 'their', 'the', 'a', 'an', "'s"];
const PAST_WORDS = ['was', 'were', 'had', 'used', 'did'];
const ASKING = /^(?:be|do|can|will|should|would|how|what|why|who|where|when|any\w*)$/;
const VERB_CLASSES: WordClass[] = ['GROW', 'ACHIEVE', 'KNOW', 'MAKE', 'SAY', 'SOLVE'];

export function isWord(token: TaggedWord | undefined, words: string[]): boolean {
  return token !== undefined && words.includes(token.word);
}

export function isOfClass(token: TaggedWord | undefined, classes: WordClass[]): boolean {
  return token?.wordClass !== undefined && classes.includes(token.wordClass);
}

export function isVerb(token: TaggedWord): boolean {
  return token.pos === 'VERB' || token.lemma === 'be' || isOfClass(token, VERB_CLASSES);
}

export function isPastVerb(token: TaggedWord): boolean {
  if (token.pos !== 'VERB') return isWord(token, PAST_WORDS);
  return token.word !== token.lemma && !/(?:ing|s)$/.test(token.word);
}

/** Whom the word at `at` belongs to, going by the words before it. */
export function clauseOf(tokens: TaggedWord[], at: number): Clause {
  if (isNoun(tokens, at)) return { subject: ownerOf(tokens, at), from: Math.max(0, at - 4) };
  // A purpose, a participle or a second verb after "and" shares a subject that lies further back.
  let shared = isWord(tokens[at], ['to', 'so']);
  let joinedAt: number | undefined;
  let sawNoun = false;
  for (let i = at - 1; i >= 0 && (shared || !sawNoun); i--) {
    const token = tokens[i]!;
    if (isWord(token, ['i', 'we']))
      return { subject: SPEAKERS.get(token.word)!, from: joinedAt ?? i };
    if (token.word === 'you') return { subject: 'you', from: i };
    if (isWord(token, ['he', 'she', 'they'])) return { subject: 'other', from: i };
    if (!shared && isWord(token, [',', ':'])) break;
    const participle = i === at - 1 && token.pos === 'NOUN' && tokens[at]!.word.endsWith('ing');
    if (participle || (!shared && isWord(token, ['and', 'but']))) [shared, joinedAt] = [true, i];
    else if (['NOUN', 'PROPN', 'PRON'].includes(token.pos) || token.wordClass === 'KIN') {
      const isCourse = token.wordClass === 'COURSE' || token.word === 'this';
      if (!shared && isCourse) return { subject: 'course', from: i };
      sawNoun ||= token.wordClass !== 'PERIOD';
    }
  }
  const subjectless = shared && (isVerb(tokens[0]!) || tokens[0]!.pos === 'ADV');
  return { subject: sawNoun && !subjectless ? 'other' : 'unsaid', from: Math.max(0, at - 4) };
}

/** "My aim" as against "I aim". The tagger often gets these wrong. */
function isNoun(tokens: TaggedWord[], at: number): boolean {
  const { wordClass, word } = tokens[at]!;
  const before = tokens[at - 1];
  if (isWord(before, DETERMINERS)) return true;
  if (isOfClass(before, ['KIN']) || isWord(before, ['i', 'we', 'to'])) return false;
  if (word.endsWith('ing') || isWord(tokens[at + 1], ['to'])) return false;
  return wordClass === 'GOAL' || (word === 'plans' && before?.pos === 'ADP');
}

/** "My main goal", "her goal", "a goal of mine", "I study with the aim of". */
function ownerOf(tokens: TaggedWord[], at: number): GrammaticalSubject {
  const lead = tokens.slice(Math.max(0, at - 4), at);
  const owner = lead.findLast(
    (token) =>
      SPEAKERS.has(token.word) || token.word === "'s" || isOfClass(token, ['THIRD', 'YOU']),
  );
  if (owner) return SPEAKERS.get(owner.word) ?? (owner.wordClass === 'YOU' ? 'you' : 'other');
  if (tokens.slice(at + 1, at + 4).some((token) => isWord(token, ['i', 'me', 'mine']))) return 'my';
  if (tokens[0]!.word === 'i' && lead.some((token) => isWord(token, ['with', 'in']))) return 'my';
  if (isWord(tokens[at + 1], ['of', 'in'])) return 'other';
  return lead.length > 0 ? 'the' : 'unsaid';
}

export function moodOf(tokens: TaggedWord[], from: number, at: number): Mood {
  const lead = tokens.slice(Math.max(from, at - 6), at);
  if ([...lead, tokens[at + 1]].some((token) => isOfClass(token, ['NOT']))) return 'negated';
  if (isReported(tokens.slice(Math.max(0, from - 5), from))) return 'reported';
  const opening = tokens.slice(Math.max(0, from - 1), at);
  if (opening.some((token) => isOfClass(token, ['SUPPOSE']))) return 'supposed';
  if (tokens.at(-1)!.word === '?' && ASKING.test(tokens[0]!.lemma)) return 'asked';
  if (isPast(tokens, lead, at)) return 'past';
  return lead.some(({ lemma }) => lemma === 'would') ? 'would' : 'plain';
}

function isPast(tokens: TaggedWord[], lead: TaggedWord[], at: number): boolean {
  const verbs = [...lead, tokens[at]!];
  if (verbs.some((token) => isWord(token, PAST_WORDS))) return true;
  if (isNoun(tokens, at)) {
    const copula = tokens.slice(at + 1, at + 7).find(({ lemma }) => lemma === 'be');
    return isWord(copula, PAST_WORDS);
  }
  const present = lead.some((token) => isWord(token, ['am', 'is', 'are', 'have', 'been']));
  return !present && verbs.some(isPastVerb);
}

/** What follows is quoted, or hangs under a doubt or another's view: "not sure what | I want". */
function isReported(before: TaggedWord[]): boolean {
  const link = before.at(-1);
  if (isWord(link, ['"'])) return true;
  if (isWord(link, ['what', 'where', 'whether', 'how', 'why'])) {
    return before.some((token) => isOfClass(token, ['NOT']));
  }
  return (
    (link?.word === 'that' || link?.pos === 'VERB') &&
    before.some((token) => isOfClass(token, ['KIN', 'THIRD'])) &&
    !before.some(({ word }) => word === 'i')
  );
}
