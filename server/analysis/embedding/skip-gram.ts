// Skip-gram with a softmax, trained on the whole corpus at once. With N[a][b] the number of times
// that b is within the window of a, and the mass M[a] = Σ_b N[a][b], the log-likelihood is
//
//     Σ_ab N[a][b] v_a·u_b  −  Σ_a M[a] log Σ_b exp(v_a·u_b)
//
// The first term pulls neighbours together and is linear, so it needs only sums of neighbours'
// vectors. The second pushes everyone apart and does not depend on the length of the corpus.
import { mean, range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { adamGains, roundUp } from '../maths/workspace.ts';
import { countBlocks, pusher, scratchFor } from './blocks.ts';
import { createSkipGramSpace } from './kernel.ts';
import type { SkipGramSpace } from './kernel.ts';
import type { Corpus } from './sentences.ts';
import type { SkipGramSetting } from './settings.ts';
import {
  DAMPING,
  LEARNING_RATE,
  MEAN_DECAY,
  SQUARE_DECAY,
  START_SPREAD,
  WEIGHT_DECAY,
} from './thresholds.ts';

const SEED = 0.5;

/** What training leaves for one student. */
export interface SkipGramVectors {
  input: Float32Array;
  output: Float32Array;
}

/** Each list is in the order of the corpus's ids. */
export interface SkipGram {
  vectors: SkipGramVectors[];
  masses: Float64Array;
  /** For each student, the sum of the input vectors in their windows, as those now stand. Call it once. */
  sumNeighbours: () => Float32Array[];
}

export function trainSkipGram(corpus: Corpus, { size, window }: SkipGramSetting): SkipGram {
  const students = corpus.ids.length;
  const width = roundUp(size, 8);
  const floats = 2 * width * students;
  const blocks = countBlocks(students, corpus.tokens.length);
  // A table of pairs is quicker to read than the sentences only when it is about as small.
  const byCounts = students ** 2 <= 2 * corpus.tokens.length;
  const space = createSkipGramSpace({
    tokens: corpus.tokens.length,
    ends: corpus.ends.length,
    counts: byCounts ? students ** 2 : 0,
    masses: 2 * students,
    rows: floats,
    pulls: floats,
    means: floats,
    squares: floats,
    centres: students,
    candidates: students,
    scratch: Math.max(16 * students, scratchFor(Math.ceil(students / blocks), width)),
  });
  const { kernel, buffer, at } = space;
  const rows = new Float32Array(buffer, at.rows, floats);
  const masses = new Float64Array(buffer, at.masses, students);
  const vectors = range(0, floats, 2 * width).map((start) => ({
    input: rows.subarray(start, start + size),
    output: rows.subarray(start + width, start + width + size),
  }));

  const random = randomLcg(SEED);
  const pull = puller(space, corpus, { size: width, window }, byCounts);
  const push = pusher(space, masses, { blocks, width, random });
  const meanMass = mean(masses)!;
  vectors.forEach((student, index) => {
    initialise(student, masses[index]! / meanMass, random);
  });

  const steps = countSteps(corpus.tokens.length);
  for (let step = 1; step <= steps; step++) {
    pull();
    push();
    const rate = LEARNING_RATE * Math.sqrt(8 / size) * (1 - (step - 1) / steps);
    const gains = adamGains(step, MEAN_DECAY, SQUARE_DECAY);
    kernel.climb(
      at.rows,
      at.pulls,
      at.means,
      at.squares,
      floats,
      rate,
      WEIGHT_DECAY,
      ...gains,
      DAMPING * meanMass,
    );
  }
  const sumNeighbours = (): Float32Array[] => {
    pull();
    const pulls = new Float32Array(buffer, at.pulls, floats);
    return range(width, floats, 2 * width).map((start) => pulls.subarray(start, start + size));
  };
  return { vectors, masses, sumNeighbours };
}

/** A small corpus has less to learn, and more steps would only fit its noise. */
function countSteps(tokens: number): number {
  return Math.min(100, Math.max(30, Math.round(10 * Math.log2(tokens) - 50)));
}

/** Starts from the model in which a neighbour is drawn by how often they appear, and no more. */
function initialise(
  { input, output }: SkipGramVectors,
  relativeMass: number,
  random: () => number,
): void {
  for (let axis = 1; axis < input.length; axis++) {
    input[axis] = START_SPREAD * (random() - 0.5);
    output[axis] = START_SPREAD * (random() - 0.5);
  }
  input[0] = 1;
  output[0] = Math.log(relativeMass);
}

/** Loads the corpus and weighs its students. The function that it gives sets the pulls. */
function puller(
  { kernel, buffer, at }: SkipGramSpace,
  { ids, tokens, ends }: Corpus,
  { size, window }: SkipGramSetting,
  byCounts: boolean,
): () => void {
  new Int32Array(buffer, at.tokens).set(tokens);
  new Int32Array(buffer, at.ends).set(ends);
  const reach = Math.min(window, tokens.length);
  let start = 0;
  for (const end of ends) {
    const sentence = at.tokens + 4 * start;
    kernel.weighSentence(sentence, end - start, reach, at.masses);
    if (byCounts) kernel.countSentence(sentence, end - start, reach, at.counts, ids.length);
    start = end;
  }
  if (byCounts) kernel.mirrorCounts(at.counts, ids.length);
  return () => {
    if (byCounts) kernel.pullByCounts(at.counts, ids.length, at.rows, at.pulls, size);
    else
      kernel.pullBySliding(
        at.tokens,
        at.ends,
        ends.length,
        reach,
        ids.length,
        at.rows,
        at.pulls,
        size,
        at.scratch,
      );
  };
}
