import type { Token } from './sentences.ts';
import type { WordClass } from './word-classes.ts';

/** Who means to do what: "my sister | wanted | to become" is other, past, WANT, ACHIEVE. */
export interface Frame {
  subject: 'I' | 'we' | 'my' | 'the' | 'course' | 'you' | 'other' | 'unsaid';
  mood: 'plain' | 'past' | 'negated' | 'supposed' | 'asked' | 'reported' | 'would';
  cue: string;
  /** What follows the cue: its verb, or else its object. */
  complement: Token | undefined;
  /** A wish is said outright, a purpose hangs on "to", and the rest only lean towards the future. */
  strength: 'wish' | 'purpose' | 'lean';
  /** The rest of the sentence. */
  rest: Token[];
}

const CUE_CLASSES = new Set<WordClass | undefined>([
  'WANT',
  'HOPE',
  'LIKE',
  'PLAN',
  'GOAL',
  'NEED',
  'TRY',
  'EAGER',
]);
const CUE_WORDS = new Set(['will', 'shall', 'should', 'going', 'looking', 'working', 'here', 'so']);
const SUBJECTS = new Map<string, Frame['subject']>([
  ['i', 'I'],
  ['we', 'we'],
  ['our', 'we'],
  ['my', 'my'],
  ['mine', 'my'],
]);
const PAST_WORDS = new Set(['was', 'were', 'had', 'used', 'did']);
const LINKING_LEMMAS = new Set(['be', 'can', 'will', 'would', 'do', 'have']);
const DETERMINERS = new Set(['my', 'our', 'your', 'his', 'her', 'their', 'the', 'a', 'an', "'s"]);
const ASKING = /^(?:be|do|can|will|should|would|how|what|why|who|where|when|any\w*)$/;
const REACH = 7;

/** "own live" for the writer's present aim. Otherwise whose it is, or why it is not in force. */
export function stanceOf({ subject, mood }: Frame): string {
  const own = subject === 'I' || subject === 'my' || subject === 'unsaid';
  return `${own ? 'own' : subject} ${mood === 'plain' || mood === 'would' ? 'live' : mood}`;
}

export function framesOf(tokens: Token[]): Frame[] {
  return tokens.flatMap((_, at) => {
    const cue = cueAt(tokens, at);
    if (cue === null) return [];
    const { subject, from } = subjectOf(tokens, at);
    const rest = tokens.slice(at + 1, at + 25);
    const mood = moodOf(tokens, from, at);
    const wish =
      /^(?:WANT|HOPE|PLAN|GOAL)/.test(cue) || (mood === 'would' && cue.startsWith('LIKE'));
    const strength = wish ? 'wish' : cue === 'to' ? 'purpose' : 'lean';
    return { subject, mood, cue, strength, complement: complementOf(rest), rest };
  });
}

function cueAt(tokens: Token[], at: number): string | null {
  const { word, lemma, wordClass } = tokens[at]!;
  const next = tokens[at + 1];
  const link = next && ['to', 'that', 'for', 'i', 'you'].includes(next.word) ? `-${next.word}` : '';
  if (CUE_CLASSES.has(wordClass)) return `${wordClass!}${link}`;
  if (lemma === 'will') return lemma;
  if (CUE_WORDS.has(word)) return `${word}${link}`;
  // A bare "to" and a verb gives a purpose: "I signed up to learn".
  const before = tokens[at - 1];
  const claimed = before && (CUE_CLASSES.has(before.wordClass) || CUE_WORDS.has(before.word));
  return word === 'to' && !claimed && next && isVerb(next) ? 'to' : null;
}

/** Who the cue belongs to, and where their clause starts. */
function subjectOf(tokens: Token[], at: number): Pick<Frame, 'subject'> & { from: number } {
  if (isGoalNoun(tokens, at)) return ownerOf(tokens, at);
  // A purpose, or a second verb after "and", shares the subject of a clause further back.
  let far = ['to', 'so'].includes(tokens[at]!.word);
  let from = at;
  let sawNoun = false;
  for (let i = at - 1; i >= 0 && (far || !sawNoun); i--) {
    const { word, pos, wordClass } = tokens[i]!;
    if (word === 'i' || word === 'we')
      return { subject: SUBJECTS.get(word)!, from: Math.min(from, far && from < at ? from : i) };
    if (word === 'you') return { subject: 'you', from: i };
    if (['he', 'she', 'they'].includes(word)) return { subject: 'other', from: i };
    if (!far && !sawNoun && ['and', 'but'].includes(word)) [far, from] = [true, i];
    else if (!far && [',', ':'].includes(word)) break;
    else if (tokens[at]!.word.endsWith('ing') && i === at - 1 && pos === 'NOUN')
      [far, from] = [true, i];
    else if (['NOUN', 'PROPN', 'PRON'].includes(pos) || wordClass === 'KIN') {
      if (!far && (wordClass === 'COURSE' || word === 'this'))
        return { subject: 'course', from: i };
      sawNoun ||= wordClass !== 'PERIOD';
    }
  }
  const startsWithVerb = isVerb(tokens[0]!) || tokens[0]!.pos === 'ADV';
  return {
    subject: sawNoun && !(far && startsWithVerb) ? 'other' : 'unsaid',
    from: Math.max(0, at - 4),
  };
}

function isGoalNoun(tokens: Token[], at: number): boolean {
  const { wordClass, word } = tokens[at]!;
  const before = tokens[at - 1]?.word ?? '';
  if (DETERMINERS.has(before)) return true;
  if (tokens[at - 1]?.wordClass === 'KIN') return false;
  return (
    (wordClass === 'GOAL' || (word === 'plans' && tokens[at - 1]?.pos === 'ADP')) &&
    !word.endsWith('ing') &&
    !['i', 'we', 'to'].includes(before) &&
    tokens[at + 1]?.word !== 'to'
  );
}

/** "My main goal", "her goal", "the goal for me", "a goal of mine". */
function ownerOf(tokens: Token[], at: number): ReturnType<typeof subjectOf> {
  const from = Math.max(0, at - 4);
  const lead = tokens.slice(from, at).reverse();
  const owner = lead.find(
    ({ word, wordClass }) =>
      SUBJECTS.has(word) || word === "'s" || wordClass === 'THIRD' || wordClass === 'YOU',
  );
  if (owner)
    return {
      subject: SUBJECTS.get(owner.word) ?? (owner.wordClass === 'YOU' ? 'you' : 'other'),
      from,
    };
  if (tokens.slice(at + 1, at + 4).some(({ word }) => ['i', 'me', 'mine'].includes(word)))
    return { subject: 'my', from };
  if (tokens[0]!.word === 'i' && lead.some(({ word }) => word === 'with' || word === 'in'))
    return { subject: 'my', from };
  return {
    subject: ['of', 'in'].includes(tokens[at + 1]?.word ?? '')
      ? 'other'
      : lead.length > 0
        ? 'the'
        : 'unsaid',
    from,
  };
}

function moodOf(tokens: Token[], from: number, at: number): Frame['mood'] {
  const lead = tokens.slice(Math.max(from, at - 6), at);
  const cue = tokens[at]!;
  if (lead.some(({ wordClass }) => wordClass === 'NOT') || tokens[at + 1]?.wordClass === 'NOT')
    return 'negated';
  if (isReported(tokens, from)) return 'reported';
  if (tokens.slice(Math.max(0, from - 1), at).some(({ wordClass }) => wordClass === 'SUPPOSE')) {
    return 'supposed';
  }
  if (tokens.at(-1)!.word === '?' && ASKING.test(tokens[0]!.lemma)) return 'asked';
  const isNoun = isGoalNoun(tokens, at);
  const copula = isNoun
    ? tokens.slice(at + 1, at + 7).find(({ lemma }) => lemma === 'be')
    : undefined;
  const present = lead.some(({ word }) => ['am', 'is', 'are', 'have', 'been'].includes(word));
  const verbs = [...lead, cue, ...(copula ? [copula] : [])];
  if (
    verbs.some((token) => PAST_WORDS.has(token.word) || (!present && !isNoun && isPastVerb(token)))
  )
    return 'past';
  return lead.some(({ lemma }) => lemma === 'would') ? 'would' : 'plain';
}

/** The clause is quoted, or hangs under a doubt or someone else's view: "not sure what I want". */
function isReported(tokens: Token[], from: number): boolean {
  const before = tokens.slice(Math.max(0, from - 5), from);
  const link = before.at(-1)?.word ?? '';
  if (link === '"') return true;
  if (['what', 'where', 'whether', 'how', 'why'].includes(link))
    return before.some(({ wordClass }) => wordClass === 'NOT');
  const hinges = link === 'that' || before.at(-1)?.pos === 'VERB';
  return (
    hinges &&
    before.some(({ wordClass }) => wordClass === 'KIN' || wordClass === 'THIRD') &&
    !before.some(({ word }) => word === 'i')
  );
}

function complementOf(rest: Token[]): Token | undefined {
  const near = rest.slice(0, REACH);
  return (
    near.find(
      (token) =>
        (isVerb(token) && !LINKING_LEMMAS.has(token.lemma)) ||
        token.wordClass === 'ABLE' ||
        token.wordClass === 'ROLE',
    ) ?? near.find(({ pos }) => pos === 'NOUN')
  );
}

const VERB_CLASSES = new Set<WordClass | undefined>([
  'GROW',
  'ACHIEVE',
  'KNOW',
  'MAKE',
  'SAY',
  'SOLVE',
]);

export function isVerb({ pos, lemma, wordClass }: Token): boolean {
  return pos === 'VERB' || lemma === 'be' || VERB_CLASSES.has(wordClass);
}

export function isPastVerb({ word, lemma, pos }: Token): boolean {
  return pos === 'VERB' ? word !== lemma && !/(?:ing|s)$/.test(word) : PAST_WORDS.has(word);
}
