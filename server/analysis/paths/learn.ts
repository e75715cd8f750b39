import { mean, range, shuffler, sort, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { CONNECTION_CLASSES } from '../goals/types.ts';
import type { ConnectionClass } from '../goals/types.ts';
import { corpusOf } from './corpus.ts';
import type { ActiveWeek, WeeklyCorpus } from './corpus.ts';
import { describeStates, topWords } from './describe.ts';
import type { StateDescription } from './describe.ts';
import { DOCUMENT_TYPES } from './documents.ts';
import type { DocumentType } from './documents.ts';
import { estimate, rowLeaving, START_ROW } from './model.ts';
import type { Sizes, Tables, EncodedWeek } from './model.ts';
import { MOST_TOPICS } from './sampler.ts';
import { train } from './train.ts';
import { viterbi } from './viterbi.ts';
import { LEAST_TEXT, MOST_FITTED, MOST_STATES, WORDS_PER_TOPIC } from './thresholds.ts';

export interface State extends StateDescription {
  topics: number[];
  documentTypes: Record<DocumentType, number>;
  /** The probability of starting here. */
  start: number;
  /** For each connection class, the probability of each state in the next active week. */
  next: Record<ConnectionClass, number[]>;
}

export interface Step {
  /** An index in `weeksOf`. */
  week: number;
  state: number;
  connectionClass: ConnectionClass;
}

export interface LearnedPaths {
  status: 'learned';
  /** The earliest in the term first. */
  states: State[];
  topics: { words: string[] }[];
  students: { id: Id; steps: Step[] }[];
}

export type Paths = LearnedPaths | { status: 'too-little-text'; weeks: number; words: number };

/** Fits the state-transition topic model of Jo et al. (2016). Pure and seeded. */
export function learnPaths(course: Course): Paths {
  const corpus = corpusOf(course);
  const written = corpus.students
    .flatMap(({ weeks }) => weeks)
    .filter(({ words }) => words.length > 1);
  const amount = { weeks: written.length, words: wordsIn(written) };
  if (amount.weeks < LEAST_TEXT.weeks || amount.words < LEAST_TEXT.words) {
    return { status: 'too-little-text', ...amount };
  }
  const random = randomLcg(1);
  const fitted = sampleOf(corpus.students, random);
  const sampler = train(
    fitted.map(({ weeks }) => weeks),
    sizesFor(amount, corpus),
    random,
  );
  const model = estimate(sampler.counts());
  const sampled = new Map(
    fitted.flatMap(({ weeks }) => weeks).map((week, i) => [week, sampler.states[i]!]),
  );
  const decode = viterbi(model);
  const states = corpus.students.map(({ weeks }) =>
    sampled.has(weeks[0]!) ? weeks.map((week) => sampled.get(week)!) : decode(weeks).states,
  );
  return present(corpus, model, states);
}

function wordsIn(weeks: EncodedWeek[]): number {
  return sum(weeks, ({ words }) => words.length);
}

/** Transitions grow as the square of the states, so the states grow as the root of the weeks. */
function sizesFor({ weeks, words }: typeof LEAST_TEXT, { vocabulary }: WeeklyCorpus): Sizes {
  const states = Math.max(2, Math.min(MOST_STATES, Math.round(Math.sqrt(weeks / 9))));
  return {
    states,
    topics: Math.min(MOST_TOPICS, 2 * states, Math.floor(words / WORDS_PER_TOPIC)),
    types: DOCUMENT_TYPES.length,
    classes: CONNECTION_CLASSES.length,
    vocabulary: vocabulary.length,
  };
}

function sampleOf(
  students: WeeklyCorpus['students'],
  random: () => number,
): WeeklyCorpus['students'] {
  const left = { ...MOST_FITTED };
  return shuffler(random)([...students]).filter(({ weeks }) => {
    const fits = left.weeks > 0 && left.words > 0;
    left.weeks -= weeks.length;
    left.words -= wordsIn(weeks);
    return fits;
  });
}

/** Numbers the states in the order of the term, leaving out any that no week is in. */
function present(
  { students, vocabulary }: WeeklyCorpus,
  model: Tables,
  states: number[][],
): LearnedPaths {
  const weeksIn = model.topics.map((): ActiveWeek[] => []);
  students.forEach(({ weeks }, i) => {
    weeks.forEach((week, t) => weeksIn[states[i]![t]!]!.push(week));
  });
  const used = range(weeksIn.length).filter((state) => weeksIn[state]!.length > 0);
  const order = sort(used, (state) => mean(weeksIn[state]!, ({ index }) => index));
  const movesIn = (row: number): number[] => {
    const shares = order.map((state) => model.moves[row]![state]!);
    return shares.map((share) => share / sum(shares));
  };
  const descriptions = describeStates(
    order.map((state) => weeksIn[state]!),
    vocabulary,
  );
  return {
    status: 'learned',
    states: order.map((state, place) => ({
      ...descriptions[place]!,
      topics: model.topics[state]!,
      documentTypes: keyed(DOCUMENT_TYPES, (type) => model.types[state]![type]!),
      start: movesIn(START_ROW)[place]!,
      next: keyed(CONNECTION_CLASSES, (i) =>
        movesIn(rowLeaving(state, i, CONNECTION_CLASSES.length)),
      ),
    })),
    topics: model.words.map((shares) => ({
      words: topWords(
        sort(shares.keys(), (word) => -shares[word]!),
        vocabulary,
      ),
    })),
    students: students.map(({ id, weeks }, i) => ({
      id,
      steps: weeks.map(({ index, connection }, t) => ({
        week: index,
        state: order.indexOf(states[i]![t]!),
        connectionClass: CONNECTION_CLASSES[connection]!,
      })),
    })),
  };
}

function keyed<Key extends string, T>(
  keys: readonly Key[],
  valueAt: (i: number) => T,
): Record<Key, T> {
  return Object.fromEntries(keys.map((key, i) => [key, valueAt(i)])) as Record<Key, T>;
}
