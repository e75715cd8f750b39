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
import { condaBin } from '../server/demo/conda.ts';
import { generateEvents, PAPER_SIZE } from '../server/demo/sample/events.ts';
import type { EventOptions } from '../server/demo/sample/events.ts';
import { socialityGain, teamRecovery } from './embedding-quality.ts';
import type { Figure } from './figures.ts';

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

/** Under this, a regression on 8 numbers overfits so badly that its error says nothing of them. */
const FEWEST_FOR_REGRESSION = 100;

interface Training {
  seconds: number;
  embedding: Embedding;
}

/** Kith's figure, then gensim's. */
type Pair = [number, number];

interface Comparison {
  options: EventOptions;
  speedUp: number;
  recovery: Pair;
  gain: Pair;
}

/** Training only, on the same sentences and one thread each. gensim keeps its other defaults. */
export async function run(): Promise<Figure[]> {
  const bin = await condaBin('gensim', ['python=3.12', 'gensim=4']);
  if (!bin) throw new Error('This benchmark installs gensim with micromamba, mamba or conda.');
  const comparisons = CASES.map((options) => compare(join(bin, 'python'), options));
  const paper = comparisons[0]!;
  const regressable = comparisons.filter(
    ({ options }) => options.students >= FEWEST_FOR_REGRESSION,
  );
  return [
    ...comparisons.map(({ options, speedUp }) => ({
      name: `speed against gensim, ${describe(options)}`,
      value: speedUp,
      unit: 'x',
      atLeast: options === PAPER_SIZE ? 50 : 2,
    })),
    quality("nearest vector is a teammate's, paper's size", [paper.recovery]),
    quality(
      "nearest vector is a teammate's, all sizes",
      comparisons.map(({ recovery }) => recovery),
    ),
    quality("sociality RMSE gain, paper's size", [paper.gain]),
    quality(
      `sociality RMSE gain, ${FEWEST_FOR_REGRESSION} students and up`,
      regressable.map(({ gain }) => gain),
    ),
  ];
}

function compare(python: string, options: EventOptions): Comparison {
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
  const recovery = both((embedding) => teamRecovery(embedding, teamOf));
  const gain = both((embedding) => socialityGain(embedding, course));

  const percents = (pair: Pair): string =>
    pair.map((share) => `${(100 * share).toFixed(1)}%`).join(' / ');
  console.error(
    `${describe(options)} (Kith / gensim): ${kith.seconds.toFixed(4)} / ${gensim.seconds.toFixed(4)} s, teams ${percents(recovery)}, sociality ${percents(gain)}`,
  );
  return { options, speedUp: gensim.seconds / kith.seconds, recovery, gain };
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

/** Kith's mean, with gensim's as the target. */
function quality(name: string, pairs: Pair[]): Figure {
  const [value, atLeast] = [0, 1].map((side) => 100 * mean(pairs, (pair) => pair[side])!) as Pair;
  return { name: `${name} (target: gensim's)`, value, unit: '%', atLeast };
}

function describe({ students, events }: EventOptions): string {
  return `${students.toLocaleString('en')} students, ${events.toLocaleString('en')} events`;
}
