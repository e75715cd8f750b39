import { framesOf, isWish, stanceOf } from './frames.ts';
import type { IntentFrame } from './frames.ts';
import { isOfClass, isPastVerb, isVerb } from './grammar.ts';
import { isUnfinished } from './sentences.ts';
import type { Sentence, TaggedWord } from './sentences.ts';
import { FULL_WEIGHT_TOKENS, MOST_WORDS_IN_AIM, MOST_WORDS_IN_LEAD_IN } from './thresholds.ts';
import { mayBeBareVerb } from './verbs.ts';

const OPEN_TAGS = new Set(['NOUN', 'PROPN', 'ADJ', 'ADV', 'VERB', 'NUM', 'X', 'INTJ']);
const OWN_WORDS = new Set(['i', 'my', 'me', 'myself', 'mine']);

/** Each sentence's features and their values. A name's first word is its family. */
export function featuresOf(sentences: Sentence[]): Map<string, number>[] {
  const setting = settingOf(sentences);
  return sentences.map((sentence, i) => {
    const { leadIn } = sentence;
    const lead = leadIn && isUnfinished(leadIn) ? leadIn.tokens : [];
    const tokens = [...lead, ...sentence.tokens];
    const frames = framesOf(tokens);
    const kind = kindOf(tokens, frames);
    const around = [...setting, ...neighbourhoodOf(sentence, sentences[i - 1])];
    if (tellsOfEnrolling(tokens)) around.push('enrolling');
    const features = new Map<string, number>();
    const add = (names: string[], value: number): void => {
      for (const name of names) features.set(name, value);
    };
    const dilution = Math.min(1, Math.sqrt(FULL_WEIGHT_TOKENS / tokens.length));
    add([...wordFeatures(tokens), ...classFeatures(tokens, kind)], dilution);
    add(
      [`kind ${kind}`, ...around.flatMap((fact) => [`note ${fact}`, `kind ${kind} in ${fact}`])],
      1,
    );
    add(openingFeatures(sentence.tokens, around), 1);
    add(reasonFeatures(tokens, frames), 1);
    if (leadIn) add(leadInFeatures(leadIn, sentence.tokens), 1);
    for (const frame of frames) add(frameFeatures(frame, around), 1);
    return features;
  });
}

/** "I want to build a model" is a goal in an introduction, and a task in a request for help. */
function settingOf(sentences: Sentence[]): string[] {
  const tokens = sentences.flatMap((sentence) => sentence.tokens);
  const technical = tokens.filter(
    (token) => token.word === '=' || isOfClass(token, ['TECHNICAL', 'SOLVE']),
  );
  return namesOfTrue({
    alone: sentences.length === 1,
    short: sentences.length === 2 || sentences.length === 3,
    long: sentences.length > 3,
    asks: tokens.some(({ word }) => word === '?'),
    technical: technical.length > tokens.length / 40,
    studies:
      sentences.length > 1 &&
      tokens.some((token) => isOfClass(token, ['COURSE', 'CAREER', 'ROLE'])),
  });
}

function neighbourhoodOf(
  { listed, tokens, leadIn }: Sentence,
  previous: Sentence | undefined,
): string[] {
  const facts = namesOfTrue({
    listed,
    announced: !!previous && previous.tokens.length < 12 && previous.tokens.some(isWish),
    question: tokens.at(-1)!.word === '?',
  });
  return leadIn ? [...facts, `under ${announcementOf(leadIn)}`] : facts;
}

/** Whether a lead-in announces the writer's goals. A question put to "you" is the prompt, copied. */
function announcementOf({ tokens, text }: Sentence): string {
  const wishes = framesOf(tokens.slice(-MOST_WORDS_IN_AIM)).filter(
    ({ strength }) => strength === 'wish',
  );
  const isOwn = (frame: IntentFrame): boolean =>
    stanceOf(frame) === 'own live' || (frame.subject === 'you' && text.endsWith('?'));
  return wishes.some(isOwn) ? 'goals' : wishes.length > 0 ? 'wishes' : 'heading';
}

/** An item means what its lead-in makes of it: "learning to weld" is a goal, or a hobby. */
function leadInFeatures(leadIn: Sentence, item: TaggedWord[]): string[] {
  if (leadIn.tokens.length > MOST_WORDS_IN_LEAD_IN) return [];
  const kind = kindOf(item, framesOf(item));
  // An item that is a whole sentence speaks for itself.
  if (kind !== 'bare' && kind !== 'phrase') return [`lead ${announcementOf(leadIn)} ${kind}`];
  return [
    `lead ${announcementOf(leadIn)}`,
    ...leadIn.tokens.flatMap((token) => [`lead word ${token.word}`, `lead ${shapeOf(token)}`]),
  ];
}

function tellsOfEnrolling(tokens: TaggedWord[]): boolean {
  return tokens.some(
    (token, at) =>
      token.wordClass === 'ENROL' ||
      (['take', 'need'].includes(token.lemma) &&
        tokens
          .slice(at + 1, at + 4)
          .some((next) => next.word === 'this' || next.wordClass === 'COURSE')) ||
      (token.word === 'here' && tokens[at - 1]?.lemma === 'be'),
  );
}

/** A reason is a goal only if it looks ahead: "because I want to teach", not "because it is required". */
function reasonFeatures(tokens: TaggedWord[], frames: IntentFrame[]): string[] {
  const reasons = namesOfTrue({
    enrolling: tellsOfEnrolling(tokens),
    because: tokens.some(({ wordClass }) => wordClass === 'BECAUSE'),
    required: tokens.some(({ wordClass, word }) => wordClass === 'REQUIRE' || word === 'needed'),
  });
  const looksAhead = frames.some(
    (frame) =>
      (frame.strength === 'wish' && stanceOf(frame) === 'own live') ||
      isOfClass(frame.complement, ['GROW', 'ACHIEVE', 'KNOW', 'MAKE', 'ABLE']),
  );
  return reasons.map((reason) => `reason ${reason} ${looksAhead ? 'ahead' : 'behind'}`);
}

function namesOfTrue(facts: Record<string, boolean>): string[] {
  return Object.keys(facts).filter((name) => facts[name]);
}

/** A word's class, or else the word itself if it is a function word, or else its part of speech. */
function shapeOf({ lemma, word, pos, wordClass }: TaggedWord): string {
  return wordClass ?? (OPEN_TAGS.has(pos) ? pos : lemma === 'be' ? word : lemma);
}

function wordFeatures(tokens: TaggedWord[]): string[] {
  const words = ['^', ...tokens.map(({ word, pos }) => (pos === 'NUM' ? '0' : word)), '$'];
  const shapes = ['^', ...tokens.map(shapeOf), '$'];
  const runs = (family: string, items: string[], length: number): string[] =>
    items.slice(length - 1).map((_, i) => [family, ...items.slice(i, i + length)].join(' '));
  return [
    ...tokens.map(({ lemma }) => `lemma ${lemma}`),
    ...runs('words', words, 2),
    ...runs('words', words, 3),
    ...runs('shapes', shapes, 2),
    ...runs('shapes', shapes, 3),
  ];
}

/** What sort of sentence it is. The same words weigh differently in each sort. */
function kindOf(tokens: TaggedWord[], frames: IntentFrame[]): string {
  const live = frames.filter((frame) => stanceOf(frame) === 'own live');
  if (live.some(({ strength }) => strength === 'wish')) return 'wish';
  if (frames.some(({ strength }) => strength === 'wish')) return 'distanced';
  if (live.some(({ cue }) => !cue.startsWith('LIKE') && cue !== 'so')) return 'intent';
  if (tokens.some(isPastVerb) && !tokens.some(({ lemma }) => lemma === 'will')) return 'past';
  if (tokens.some(({ word }) => word === 'i')) return 'personal';
  if (tokens.some(({ pos, word }) => pos === 'AUX' && word !== 'be')) return 'statement';
  return mayOpenAsVerb(tokens[0]!) ? 'bare' : 'phrase';
}

function classFeatures(tokens: TaggedWord[], kind: string): string[] {
  const marks = tokens.flatMap(
    ({ word, wordClass }) => wordClass ?? (OWN_WORDS.has(word) ? word : []),
  );
  return [
    ...marks.flatMap((mark) => [`class ${mark}`, `class ${mark} in ${kind}`]),
    ...tokens.map(({ lemma }) => `within ${kind} ${lemma}`),
  ];
}

/** Terse notes have no subject: "Finish all the labs", "To learn R", "Better time management". */
function openingFeatures(tokens: TaggedWord[], around: string[]): string[] {
  const label = tokens.slice(0, 5).findIndex(({ word }) => word === ':');
  const body = tokens.slice(label + 1, label + 15);
  const [first, second] = body.filter(
    (token) =>
      mayBeBareVerb(token.word) || !(token.word === 'to' || ['ADV', 'CCONJ'].includes(token.pos)),
  );
  if (!first) return ['opening none'];
  const finite = body.some(
    ({ pos, word, lemma }) =>
      (pos === 'AUX' && word !== 'be') || (pos === 'VERB' && word === `${lemma}s`),
  );
  const form = `${formOf(first)} ${finite ? 'clause' : 'fragment'}`;
  const size =
    tokens.length < 3 ? 'tiny' : tokens.length < 9 ? 'brief' : tokens.length < 18 ? 'full' : 'long';
  return [
    `opening ${form}`,
    `opening ${size}`,
    `opening ${form} ${size}`,
    `opening ${form} ${shapeOf(first)}`,
    `opening ${first.word}`,
    `opening ${form} then ${second ? shapeOf(second) : 'nothing'}`,
    ...tokens.slice(0, Math.max(0, label)).map((token) => `label ${shapeOf(token)} ${form}`),
    ...around.map((fact) => `opening ${form} ${fact}`),
    ...body.flatMap(({ word, wordClass }) =>
      wordClass || OWN_WORDS.has(word) ? `opens ${form} with ${wordClass ?? word}` : [],
    ),
  ];
}

function mayOpenAsVerb(token: TaggedWord): boolean {
  return isVerb(token) || mayBeBareVerb(token.word);
}

function formOf(token: TaggedWord): string {
  if (mayBeBareVerb(token.word)) return 'verb';
  if (!isVerb(token)) return token.pos;
  if (token.word.endsWith('ing')) return 'gerund';
  return isPastVerb(token) || token.word.endsWith('ed') ? 'past' : 'verb';
}

function frameFeatures(frame: IntentFrame, around: string[]): string[] {
  const { subject, mood, cue, strength, complement, rest } = frame;
  const stance = stanceOf(frame);
  const target = complement ? shapeOf(complement) : 'nothing';
  const kind = `${stance} ${strength}`;
  return [
    `frame ${kind}`,
    `frame ${kind} ${target}`,
    `frame ${stance} ${target}`,
    `frame ${subject} ${mood} ${cue}`,
    `frame ${stance} ${cue} ${target}`,
    `frame ${stance} verb ${complement?.lemma ?? ''}`,
    ...rest.slice(0, 8).flatMap(({ lemma }) => (stance === 'own live' ? `aim ${lemma}` : [])),
    ...around.map((fact) => `frame ${kind} in ${fact}`),
    ...rest.flatMap(({ word, wordClass }) =>
      wordClass || OWN_WORDS.has(word) || word === 'by' ? `then ${kind} ${wordClass ?? word}` : [],
    ),
  ];
}
