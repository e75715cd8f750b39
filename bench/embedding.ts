import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mean, min, range } from 'd3-array';
import { buildCorpus } from '../server/analysis/embedding/sentences.ts';
import type { Corpus } from '../server/analysis/embedding/sentences.ts';
import { PAPER_SETTING } from '../server/analysis/embedding/settings.ts';
import { embedCorpus } from '../server/analysis/embedding/student2vec.ts';
import type { Embedding } from '../server/analysis/embedding/types.ts';
import { courseAt } from '../server/course/course.ts';
import { memo } from '../server/course/memo.ts';
import { condaBin } from '../server/demo/conda.ts';
import { generateEvents, PAPER_SIZE } from '../server/demo/sample/events.ts';
import type { EventOptions } from '../server/demo/sample/events.ts';
import { socialityGain, teamRecovery } from './embedding-quality.ts';
import type { Figure } from './figures.ts';
import type { Part } from './parts.ts';

const PEER = fileURLToPath(new URL('embedding-peer.py', import.meta.url));

/** The paper's class first, then a sparse and a dense log at each size. */
const CASES: EventOptions[] = [
  PAPER_SIZE,
  { students: 30, events: 300 },
  { students: 30, events: 60_000 },
  { students: 114, events: 1140 },
  { students: 300, events: 3000 },
  { students: 300, events: 100_000 },
  { students: 1000, events: 10_000 },
  { students: 1000, events: 250_000 },
  { students: 10_000, events: 100_000 },
  { students: 10_000, events: 500_000 },
];

/** Six weekly habits. The busiest tenth of a class does over half of everything. */
const UNEVEN = { teams: 6, weekly: true, unevenness: 1.5 };
const UNEVEN_CASES: EventOptions[] = [
  PAPER_SIZE,
  { students: 30, events: 1500 },
  { students: 30, events: 60_000 },
  { students: 114, events: 5000 },
  { students: 300, events: 15_000 },
  { students: 1000, events: 50_000 },
].map((size) => ({ ...size, ...UNEVEN }));

/** One log of a small class says little, so its quality is the mean over these. */
const SEEDS = [0.42, 0.57, 0.71, 0.86];
const MOST_STUDENTS_REPEATED = 300;
/** gensim takes 10 s over a log of this size, so only the uneven one is repeated. */
const MOST_EVENTS_REPEATED = 100_000;

/** Under this, a regression on 8 numbers overfits so badly that its error says nothing of them. */
const FEWEST_FOR_REGRESSION = 100;
/** Vectors have found the teams when they do this many times as well as chance. */
const FOUND_FROM = 1.5;

interface Training {
  seconds: number;
  embedding: Embedding;
}

/** Kith's figure, then gensim's. */
type Pair = [number, number];

interface Comparison {
  seconds: Pair;
  chance: number;
  recovery: Pair;
  gain: Pair;
}

/** Each log is trained on once, and serves both sections. */
type Compare = (options: EventOptions, seed: number) => Comparison;

const SECTIONS: Record<string, (compare: Compare) => Figure[]> = {
  quality: measureQuality,
  speed: measureSpeed,
};

/** On the same sentences and one thread each. gensim keeps its other defaults. */
export const PARTS: Part[] = [
  {
    sections: Object.keys(SECTIONS),
    async measure(chosen) {
      const python = await findPython();
      const compare = memo((options: EventOptions, seed: number) =>
        trainBoth(python, { ...options, seed }),
      );
      return chosen.flatMap((section) => SECTIONS[section]!(compare));
    },
  },
];

async function findPython(): Promise<string> {
  const bin = await condaBin('gensim', ['python=3.12', 'gensim=4']);
  if (!bin) throw new Error('This benchmark installs gensim with micromamba, mamba or conda.');
  return join(bin, 'python');
}

/** Training only. It needs a quiet machine, as quality does not. */
function measureSpeed(compare: Compare): Figure[] {
  return CASES.flatMap((options) => {
    const [kith, gensim] = compare(options, SEEDS[0]!).seconds;
    const atLeast = options === PAPER_SIZE ? 50 : 2;
    return [
      { name: `Kith, ${describe(options)}`, value: 1000 * kith, unit: 'ms' },
      { name: `gensim, ${describe(options)}`, value: 1000 * gensim, unit: 'ms' },
      {
        name: `speed against gensim, ${describe(options)}`,
        value: gensim / kith,
        unit: 'x',
        atLeast,
      },
    ];
  });
}

function measureQuality(compare: Compare): Figure[] {
  const cases = [...CASES, ...UNEVEN_CASES].map((options) => {
    const isRepeated =
      options.students <= MOST_STUDENTS_REPEATED &&
      (options.weekly === true || options.events <= MOST_EVENTS_REPEATED);
    const logs = SEEDS.slice(0, isRepeated ? undefined : 1).map((seed) => compare(options, seed));
    const recovery = meanOf(logs.map((log) => log.recovery));
    const gain = meanOf(logs.map((log) => log.gain));
    const { chance } = logs[0]!;
    console.error(
      `${describe(options)} (Kith / gensim): teams ${percents(recovery)}, by chance ${percents([chance])}, sociality ${percents(gain)}`,
    );
    return { options, recovery, gain, isFound: Math.max(...recovery) >= FOUND_FROM * chance };
  });
  const regressable = cases.filter(({ options }) => options.students >= FEWEST_FOR_REGRESSION);
  return [
    ...cases.flatMap(({ options, recovery, isFound }) =>
      isFound ? quality(`teammates among five nearest, ${describe(options)}`, recovery) : [],
    ),
    quality("sociality RMSE gain, paper's size", cases[0]!.gain),
    quality(
      `sociality RMSE gain, ${FEWEST_FOR_REGRESSION} students and up`,
      meanOf(regressable.map(({ gain }) => gain)),
    ),
  ];
}

function trainBoth(python: string, options: EventOptions): Comparison {
  const { record, lastAt, teamOf } = generateEvents(options);
  const course = courseAt(record, lastAt);
  const corpus = buildCorpus(course, PAPER_SETTING.grouping);
  // Short runs are repeated on both sides, and the quickest counts.
  const runs = Math.min(10, Math.ceil(20_000 / corpus.tokens.length));
  const [kith, gensim] = [trainKith(corpus, runs), trainGensim(python, corpus, runs)];
  const both = (measure: (embedding: Embedding) => number): Pair => [
    measure(kith.embedding),
    measure(gensim.embedding),
  ];
  return {
    seconds: [kith.seconds, gensim.seconds],
    chance: (teamOf.size / new Set(teamOf.values()).size - 1) / (teamOf.size - 1),
    recovery: both((embedding) => teamRecovery(embedding, teamOf)),
    gain: both((embedding) => socialityGain(embedding, course)),
  };
}

function trainKith(corpus: Corpus, runs: number): Training {
  let embedding: Embedding = new Map();
  const seconds = min(range(runs), () => {
    const start = performance.now();
    embedding = embedCorpus(corpus, PAPER_SETTING);
    return (performance.now() - start) / 1000;
  })!;
  return { seconds, embedding };
}

function trainGensim(python: string, { ids, tokens, ends }: Corpus, runs: number): Training {
  const sentences = Array.from(ends, (end, index) =>
    Array.from(tokens.subarray(ends[index - 1] ?? 0, end), (token) => ids[token]),
  );
  const output = execFileSync(python, [PEER], {
    input: JSON.stringify({ ...PAPER_SETTING, sentences, runs }),
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const { seconds, vectors } = JSON.parse(output) as {
    seconds: number;
    vectors: [string, number[]][];
  };
  return { seconds, embedding: new Map(vectors) };
}

function meanOf(pairs: Pair[]): Pair {
  return [0, 1].map((side) => mean(pairs, (pair) => pair[side])) as Pair;
}

function quality(name: string, [kith, gensim]: Pair): Figure {
  return {
    name: `${name} (target: gensim's)`,
    value: 100 * kith,
    unit: '%',
    atLeast: 100 * gensim,
  };
}

function percents(shares: number[]): string {
  return shares.map((share) => `${(100 * share).toFixed(1)}%`).join(' / ');
}

function describe({ students, events, weekly }: EventOptions): string {
  const size = `${students.toLocaleString('en')} students, ${events.toLocaleString('en')} events`;
  return weekly ? `${size}, uneven` : size;
}
