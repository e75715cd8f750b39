import { framesOf, isWish, stanceOf } from './frames.ts';
import type { IntentFrame } from './frames.ts';
import { isOfClass, isPastVerb, isVerb } from './grammar.ts';
import { isUnfinished } from './sentences.ts';
import type { Sentence } from './sentences.ts';
import type { TaggedWord } from './tagger.ts';
import { FULL_WEIGHT_TOKENS, MOST_WORDS_IN_AIM, MOST_WORDS_IN_LEAD_IN } from './thresholds.ts';
import { mayBeBareVerb } from './verbs.ts';

const OWN_WORDS = new Set(['i', 'my', 'me', 'myself', 'mine']);

/**
 * A feature's name so far. Its first word is its family. Names are built word by word, because
 * joining and hashing them would take most of a verdict's time.
 */
export interface Feature {
  and(word: string): Feature;
  /** Gives the sentence this feature. Doing so again changes nothing. */
  set(value?: number): void;
}

/** Sets a sentence's features, starting from the empty name. */
export type SentenceFeatures = (root: Feature) => void;

/** Something true of a sentence's note or place, in a word or two. */
type Fact = string[];

export function featuresOf(sentences: Sentence[]): SentenceFeatures[] {
  const setting = settingOf(sentences).map((name) => [name]);
  return sentences.map((sentence, i) => (root) => {
    const { leadIn } = sentence;
    const tokens =
      leadIn && isUnfinished(leadIn) ? leadIn.tokens.concat(sentence.tokens) : sentence.tokens;
    const frames = framesOf(tokens);
    const kind = kindOf(tokens, frames);
    const around = [...setting, ...neighbourhoodOf(sentence, sentences[i - 1])];
    const isEnrolling = tellsOfEnrolling(tokens);
    if (isEnrolling) around.push(['enrolling']);

    const dilution = Math.min(1, Math.sqrt(FULL_WEIGHT_TOKENS / tokens.length));
    setWords(root, tokens, dilution);
    setClasses(root, tokens, kind, dilution);
    const ofKind = root.and('kind').and(kind);
    ofKind.set();
    for (const fact of around) {
      extend(root.and('note'), fact).set();
      extend(ofKind.and('in'), fact).set();
    }
    setOpening(root, sentence.tokens, around);
    setReasons(root.and('reason'), tokens, frames, isEnrolling);
    if (leadIn) setLeadIn(root.and('lead'), leadIn, sentence.tokens);
    for (const frame of frames) setFrame(root, frame, around);
  });
}

function extend(feature: Feature, words: string[]): Feature {
  return words.reduce((longer, word) => longer.and(word), feature);
}

/** "I want to build a model" is a goal in an introduction, and a task in a request for help. */
function settingOf(sentences: Sentence[]): string[] {
  const tokens = ([] as TaggedWord[]).concat(...sentences.map((sentence) => sentence.tokens));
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
): Fact[] {
  const facts: Fact[] = [];
  if (listed) facts.push(['listed']);
  if (previous && previous.tokens.length < 12 && previous.tokens.some(isWish))
    facts.push(['announced']);
  if (tokens.at(-1)!.word === '?') facts.push(['question']);
  if (leadIn) facts.push(['under', announcementOf(leadIn)]);
  return facts;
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
function setLeadIn(lead: Feature, leadIn: Sentence, item: TaggedWord[]): void {
  if (leadIn.tokens.length > MOST_WORDS_IN_LEAD_IN) return;
  const kind = kindOf(item, framesOf(item));
  const announcing = lead.and(announcementOf(leadIn));
  // An item that is a whole sentence speaks for itself.
  if (kind !== 'bare' && kind !== 'phrase') {
    announcing.and(kind).set();
    return;
  }
  announcing.set();
  for (const { word, shape } of leadIn.tokens) {
    lead.and('word').and(word).set();
    lead.and(shape).set();
  }
}

function tellsOfEnrolling(tokens: TaggedWord[]): boolean {
  return tokens.some(
    (token, at) =>
      token.wordClass === 'ENROL' ||
      ((token.lemma === 'take' || token.lemma === 'need') &&
        tokens
          .slice(at + 1, at + 4)
          .some((next) => next.word === 'this' || next.wordClass === 'COURSE')) ||
      (token.word === 'here' && tokens[at - 1]?.lemma === 'be'),
  );
}

/** A reason is a goal only if it looks ahead: "because I want to teach", not "because it is required". */
function setReasons(
  family: Feature,
  tokens: TaggedWord[],
  frames: IntentFrame[],
  enrolling: boolean,
): void {
  const reasons = namesOfTrue({
    enrolling,
    because: tokens.some(({ wordClass }) => wordClass === 'BECAUSE'),
    required: tokens.some(({ wordClass, word }) => wordClass === 'REQUIRE' || word === 'needed'),
  });
  const looksAhead = frames.some(
    (frame) =>
      (frame.strength === 'wish' && stanceOf(frame) === 'own live') ||
      isOfClass(frame.complement, ['GROW', 'ACHIEVE', 'KNOW', 'MAKE', 'ABLE']),
  );
  for (const reason of reasons) extend(family, [reason, looksAhead ? 'ahead' : 'behind']).set();
}

function namesOfTrue(facts: Record<string, boolean>): string[] {
  return Object.keys(facts).filter((name) => facts[name]);
}

function setWords(root: Feature, tokens: TaggedWord[], value: number): void {
  const [lemmas, words, shapes] = [root.and('lemma'), ['^'], ['^']];
  for (const { word, lemma, pos, shape } of tokens) {
    lemmas.and(lemma).set(value);
    words.push(pos === 'NUM' ? '0' : word);
    shapes.push(shape);
  }
  setRuns(root.and('words'), words, value);
  setRuns(root.and('shapes'), shapes, value);
}

/** Runs of two and of three, up to the sentence's end. */
function setRuns(family: Feature, items: string[], value: number): void {
  const pairs = items.map((item, i) => family.and(item).and(items[i + 1] ?? '$'));
  for (const pair of pairs) pair.set(value);
  for (let i = 0; i < pairs.length - 1; i++) pairs[i]!.and(items[i + 2] ?? '$').set(value);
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

function markOf({ word, wordClass }: TaggedWord): string | undefined {
  return wordClass ?? (OWN_WORDS.has(word) ? word : undefined);
}

function setClasses(root: Feature, tokens: TaggedWord[], kind: string, value: number): void {
  const [classes, within] = [root.and('class'), root.and('within').and(kind)];
  for (const token of tokens) {
    const mark = markOf(token);
    if (mark === undefined) continue;
    const ofClass = classes.and(mark);
    ofClass.set(value);
    ofClass.and('in').and(kind).set(value);
  }
  for (const { lemma } of tokens) within.and(lemma).set(value);
}

/** Terse notes have no subject: "Finish all the labs", "To learn R", "Better time management". */
function setOpening(root: Feature, tokens: TaggedWord[], around: Fact[]): void {
  const opening = root.and('opening');
  const label = tokens.slice(0, 5).findIndex(({ word }) => word === ':');
  const body = tokens.slice(label + 1, label + 15);
  const [first, second] = body.filter(
    (token) =>
      mayBeBareVerb(token.word) || !(token.word === 'to' || ['ADV', 'CCONJ'].includes(token.pos)),
  );
  if (!first) {
    opening.and('none').set();
    return;
  }
  const finite = body.some(
    ({ pos, word, lemma }) =>
      (pos === 'AUX' && word !== 'be') || (pos === 'VERB' && word === `${lemma}s`),
  );
  const form = [formOf(first), finite ? 'clause' : 'fragment'];
  const size =
    tokens.length < 3 ? 'tiny' : tokens.length < 9 ? 'brief' : tokens.length < 18 ? 'full' : 'long';
  const inForm = extend(opening, form);
  inForm.set();
  opening.and(size).set();
  inForm.and(size).set();
  inForm.and(first.shape).set();
  opening.and(first.word).set();
  extend(inForm, ['then', second?.shape ?? 'nothing']).set();
  for (let i = 0; i < label; i++) extend(root, ['label', tokens[i]!.shape, ...form]).set();
  for (const fact of around) extend(inForm, fact).set();
  const opensWith = extend(root.and('opens'), form).and('with');
  for (const token of body) {
    const mark = markOf(token);
    if (mark !== undefined) opensWith.and(mark).set();
  }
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

function setFrame(root: Feature, frame: IntentFrame, around: Fact[]): void {
  const { subject, mood, cue, strength, complement, rest } = frame;
  const stance = stanceOf(frame);
  const target = complement?.shape ?? 'nothing';
  const stanceWords = stance.split(' ');
  const inStance = extend(root.and('frame'), stanceWords);
  const ofKind = inStance.and(strength);
  ofKind.set();
  ofKind.and(target).set();
  inStance.and(target).set();
  extend(root, ['frame', subject, mood, cue]).set();
  extend(inStance, [cue, target]).set();
  extend(inStance, ['verb', complement?.lemma ?? '']).set();
  if (stance === 'own live') {
    const aim = root.and('aim');
    for (const { lemma } of rest.slice(0, 8)) aim.and(lemma).set();
  }
  for (const fact of around) extend(ofKind.and('in'), fact).set();
  const following = extend(root.and('then'), stanceWords).and(strength);
  for (const token of rest) {
    const mark = token.word === 'by' ? token.word : markOf(token);
    if (mark !== undefined) following.and(mark).set();
  }
}
