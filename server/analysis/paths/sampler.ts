import { range, sum } from 'd3-array';
import { createKernel, layOut, setGlobals } from './kernel.ts';
import type { ArraysOf, TopicKernel } from './kernel.ts';
import { PRIORS } from './model.ts';
import type { Sequence, Sizes, Tables, EncodedWeek } from './model.ts';

/** The width of the kernel's rows of topic counts. */
export const MOST_TOPICS = 20;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the table is the type
function layoutFor(weeks: EncodedWeek[], { states, types, classes, vocabulary }: Sizes) {
  const tokens = sum(weeks, (week) => week.words.length);
  const documents = sum(weeks, (week) => sum(week.types));
  return {
    words: [Int32Array, tokens],
    topics: [Int32Array, tokens],
    weekStarts: [Int32Array, weeks.length + 1],
    weekTypes: [Int32Array, weeks.length * types],
    classes: [Int32Array, weeks.length],
    isFirst: [Int32Array, weeks.length + 1],
    states: [Int32Array, weeks.length],
    wordTopics: [Float32Array, vocabulary * MOST_TOPICS],
    topicTotals: [Float32Array, MOST_TOPICS],
    stateTopics: [Float32Array, states * MOST_TOPICS],
    weekTopics: [Float32Array, weeks.length * MOST_TOPICS],
    otherTopics: [Int32Array, MOST_TOPICS * MOST_TOPICS],
    stateTypes: [Int32Array, states * types],
    stateWords: [Int32Array, states],
    stateDocuments: [Int32Array, states],
    moves: [Int32Array, (1 + states * classes) * states],
    topicRising: [Float64Array, tokens + 1],
    wordsRising: [Float64Array, tokens + 1],
    typeRising: [Float64Array, documents + 1],
    documentsRising: [Float64Array, documents + 1],
    stateWeights: [Float64Array, states],
  } as const;
}

/** A Gibbs chain: a topic for every word, a state for every week, and the counts that they imply. */
export class Sampler {
  readonly kernel: TopicKernel = createKernel();
  readonly sizes: Sizes;
  readonly #arrays: ArraysOf<ReturnType<typeof layoutFor>>;

  /** Starts with topics and states drawn at random. */
  constructor(sequences: Sequence[], sizes: Sizes, random: () => number) {
    const weeks = sequences.flat();
    const { alpha, beta, gamma, nu } = PRIORS;
    this.sizes = sizes;
    this.#arrays = layOut(this.kernel, layoutFor(weeks, sizes));
    setGlobals(this.kernel, {
      alpha,
      beta,
      gamma,
      seed: 1 + Math.floor(random() * 2 ** 31),
      stateCount: sizes.states,
      topicCount: sizes.topics,
      typeCount: sizes.types,
      classCount: sizes.classes,
      vocabularySize: sizes.vocabulary,
      weekCount: weeks.length,
    });
    const { topicRising, wordsRising, typeRising, documentsRising, otherTopics } = this.#arrays;
    fillLogRising(topicRising, alpha);
    fillLogRising(wordsRising, alpha * sizes.topics);
    fillLogRising(typeRising, nu);
    fillLogRising(documentsRising, nu * sizes.types);
    otherTopics.fill(-1);
    for (let topic = 0; topic < MOST_TOPICS; topic++) otherTopics[topic * MOST_TOPICS + topic] = 0;
    this.#observe(sequences);
    this.assignTopics(this.topics.map(() => random() * sizes.topics));
    this.assignStates(this.states.map(() => random() * sizes.states));
  }

  /** Each word's topic, in the order of the sequences. A live view. */
  get topics(): Int32Array {
    return this.#arrays.topics;
  }

  /** Each week's state, in the order of the sequences. A live view. */
  get states(): Int32Array {
    return this.#arrays.states;
  }

  /** Resamples every word's topic, then every week's state. */
  sweep(): void {
    this.kernel.sweepWords(false);
    this.kernel.sweepStates();
  }

  assignTopics(assigned: ArrayLike<number>): void {
    const { words, topics, weekStarts, wordTopics, weekTopics, topicTotals } = this.#arrays;
    topics.set(assigned);
    wordTopics.fill(0);
    weekTopics.fill(0);
    topicTotals.fill(0).fill(Infinity, this.sizes.topics);
    for (let i = 0, week = 0; i < words.length; i++) {
      while (i >= weekStarts[week + 1]!) week++;
      wordTopics[words[i]! * MOST_TOPICS + topics[i]!]!++;
      weekTopics[week * MOST_TOPICS + topics[i]!]!++;
      topicTotals[topics[i]!]!++;
    }
    this.assignStates(this.states);
  }

  assignStates(assigned: ArrayLike<number>): void {
    const { states, stateTopics, stateTypes, stateWords, stateDocuments, moves } = this.#arrays;
    states.set(assigned);
    for (const counts of [stateTopics, stateTypes, stateWords, stateDocuments, moves])
      counts.fill(0);
    for (let week = 0; week < states.length; week++) this.kernel.countWeek(week, 1);
  }

  /** The counts that depend on the states. */
  stateCounts(): Omit<Tables, 'words'> {
    const { stateTopics, stateTypes, moves } = this.#arrays;
    const { states, topics, types } = this.sizes;
    const rows = (cells: Int32Array | Float32Array, stride: number, width = stride): number[][] =>
      range(0, cells.length, stride).map((at) => [...cells.subarray(at, at + width)]);
    return {
      topics: rows(stateTopics, MOST_TOPICS, topics),
      types: rows(stateTypes, types),
      moves: rows(moves, states),
    };
  }

  counts(): Tables {
    const { wordTopics } = this.#arrays;
    const words = range(this.sizes.topics).map((topic) =>
      range(this.sizes.vocabulary).map((word) => wordTopics[word * MOST_TOPICS + topic]!),
    );
    return { ...this.stateCounts(), words };
  }

  #observe(sequences: Sequence[]): void {
    const { words, weekStarts, weekTypes, classes, isFirst } = this.#arrays;
    let at = 0;
    for (const sequence of sequences) {
      isFirst[at] = 1;
      for (const week of sequence) {
        words.set(week.words, weekStarts[at]);
        weekTypes.set(week.types, at * this.sizes.types);
        classes[at] = week.connection;
        weekStarts[at + 1] = weekStarts[at]! + week.words.length;
        at++;
      }
    }
    isFirst[at] = 1;
  }
}

function fillLogRising(table: Float64Array, prior: number): void {
  const { log } = Math;
  for (let n = 1; n < table.length; n++) table[n] = table[n - 1]! + log(prior + n - 1);
}
