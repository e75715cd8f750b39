import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { min, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { PRIORS } from '../server/analysis/paths/model.ts';
import type { Sequence, Sizes } from '../server/analysis/paths/model.ts';
import { Sampler } from '../server/analysis/paths/sampler.ts';
import { condaBin } from '../server/demo/conda.ts';
import type { Figure } from './figures.ts';
import type { Part } from './parts.ts';
import { plantPaths } from './planted-paths.ts';

const SWEEPS = 200;
const WEEKS = 10;

/** A short run is repeated on both sides and the quickest counts, so that neither pays for warm-up. */
const CASES = [
  { students: 100, wordsPerWeek: 50, vocabulary: 3000, runs: 3 },
  { students: 2000, wordsPerWeek: 100, vocabulary: 20_000, runs: 1 },
];

/**
 * Processor time of sampling only: same tokens, priors and sweeps, 20 topics, one thread each.
 * Each student-week is a document for MALLET. Kith also samples each week's state.
 */
async function measureSampling(): Promise<Figure[]> {
  const bin = await condaBin('mallet', ['mallet=2.0.8']);
  if (!bin) throw new Error('This benchmark installs MALLET with micromamba, mamba or conda.');
  return CASES.flatMap(({ students, wordsPerWeek, vocabulary, runs }) => {
    const sizes = { states: 10, topics: 20, types: 5, classes: 7, vocabulary };
    const { sequences } = plantPaths({ sizes, students, weeks: WEEKS, wordsPerWeek, seed: 1 });
    const tokens = students * WEEKS * wordsPerWeek;
    const size = `${tokens.toLocaleString('en')} tokens`;
    const kith = min(range(runs), () => sampleWithKith(sequences, sizes))!;
    const mallet = sampleWithMallet(bin, sequences, sizes, runs);
    const unit = 'million tokens/s';
    return [
      { name: `Kith, ${size}`, value: (tokens * SWEEPS) / kith / 1e6, unit },
      { name: `MALLET, ${size}`, value: (tokens * SWEEPS) / mallet / 1e6, unit },
      { name: `speed against MALLET, ${size}`, value: mallet / kith, unit: 'x', atLeast: 2 },
    ];
  });
}

function sampleWithKith(sequences: Sequence[], sizes: Sizes): number {
  const sampler = new Sampler(sequences, sizes, randomLcg(1));
  const start = process.cpuUsage();
  for (let sweep = 0; sweep < SWEEPS; sweep++) sampler.sweep();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

function sampleWithMallet(bin: string, sequences: Sequence[], sizes: Sizes, runs: number): number {
  const classPath = ['../class', '../lib/mallet-deps.jar'].map((path) => join(bin, path));
  const peer = join(import.meta.dirname, 'topics-peer.java');
  const settings = [sizes.topics, PRIORS.alpha, PRIORS.beta, SWEEPS, runs].map(String);
  const input = sequences
    .flat()
    .map(({ words }) => [...words].join(' '))
    .join('\n');
  return Number(
    execFileSync(join(bin, 'java'), ['-cp', classPath.join(delimiter), peer, ...settings], {
      input,
      encoding: 'utf8',
    }),
  );
}

export const PARTS: Part[] = [{ sections: [], measure: measureSampling }];
