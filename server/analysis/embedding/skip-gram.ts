// Skip-gram with a softmax, trained on the whole corpus at once. With N[a][b] the number of times
// that b is within the window of a, and the mass M[a] = Σ_b N[a][b], the log-likelihood is
//
//     Σ_ab N[a][b] v_a·u_b  −  Σ_a M[a] log Σ_b exp(v_a·u_b)
//
// The first term pulls neighbours together and is linear, so it needs only sums of neighbours'
// vectors. The second pushes everyone apart and does not depend on the length of the corpus.
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import { createWorkspace } from './kernel.ts';
import type { Workspace } from './kernel.ts';
import type { Corpus } from './sentences.ts';
import type { SkipGramSetting } from './settings.ts';

type Space = Workspace<
  | 'tokens'
  | 'ends'
  | 'counts'
  | 'masses'
  | 'rows'
  | 'pulls'
  | 'means'
  | 'squares'
  | 'centres'
  | 'candidates'
  | 'scratch'
>;

export const T = {
  STEPS: 60,
  RATE: 0.15,
  PRIOR: 1,
  START: 0.1,
  MEAN_DECAY: 0.8,
  SQUARE_DECAY: 0.95,
  BLOCK: 32,
  EXACT: 128,
  PER: 4,
  SEED: 0.5,
};

/** Each student's input vector, in the order of the corpus's ids. */
export function trainSkipGram(corpus: Corpus, { size, window }: SkipGramSetting): Float32Array[] {
  const { tokens, ends } = corpus;
  const students = corpus.ids.length;
  const width = 4 * Math.ceil(size / 4);
  const floats = 2 * width * students;
  const blocks = countBlocks(students, tokens.length);
  // A table of pairs is quicker to read than the sentences only when it is the smaller.
  const byCounts = students ** 2 <= 2 * tokens.length;
  const space: Space = createWorkspace({
    tokens: tokens.length,
    ends: ends.length,
    counts: byCounts ? students ** 2 : 0,
    masses: 2 * students,
    rows: floats,
    pulls: floats,
    means: floats,
    squares: floats,
    centres: students,
    candidates: students,
    scratch: (2 * width + 1) * (Math.ceil(students / blocks) + 3),
  });
  const { kernel, buffer, at } = space;
  const reach = Math.min(window, tokens.length);
  loadCorpus(space, corpus, reach, byCounts);

  const random = randomLcg(T.SEED);
  const rows = new Float32Array(buffer, at.rows, floats);
  for (let i = 0; i < floats; i++) if (i % width < size) rows[i] = (random() - 0.5) * T.START;
  const push = pusher(space, students, blocks, width, random);
  for (let step = 1; step <= T.STEPS; step++) {
    if (byCounts) kernel.pullByCounts(at.counts, students, at.rows, at.pulls, width);
    else kernel.pullBySliding(at.tokens, at.ends, ends.length, reach, at.rows, at.pulls, width);
    push();
    const rate = T.RATE * Math.sqrt(8 / size) * (1 - (step - 1) / T.STEPS);
    const gain = (decay: number): number => (1 - decay) / (1 - decay ** step);
    kernel.climb(
      at.rows,
      at.pulls,
      at.means,
      at.squares,
      floats,
      rate,
      T.PRIOR,
      gain(T.MEAN_DECAY),
      gain(T.SQUARE_DECAY),
    );
  }
  return range(students).map((a) => rows.subarray(2 * width * a, 2 * width * a + size));
}

/** One block is the exact softmax. More keep its cost in proportion to the corpus. */
function countBlocks(students: number, tokens: number): number {
  if (students <= T.EXACT) return 1;
  return Math.ceil(students / Math.max(T.BLOCK, (T.PER * tokens) / students));
}

function loadCorpus(
  { kernel, buffer, at }: Space,
  corpus: Corpus,
  window: number,
  byCounts: boolean,
): void {
  const { ids, tokens, ends } = corpus;
  new Int32Array(buffer, at.tokens).set(tokens);
  new Int32Array(buffer, at.ends).set(ends);
  let start = 0;
  for (const end of ends) {
    const sentence = at.tokens + 4 * start;
    kernel.weighSentence(sentence, end - start, window, at.masses);
    if (byCounts) kernel.countSentence(sentence, end - start, window, at.counts, ids.length);
    start = end;
  }
  if (byCounts) kernel.mirrorCounts(at.counts, ids.length);
}

/**
 * Each step deals the students into blocks twice, and normalises each centre over the candidates
 * of its block only. Dealing in order of mass gives every block the same mix of busy and quiet.
 */
function pusher(
  { kernel, buffer, at }: Space,
  students: number,
  blocks: number,
  width: number,
  random: () => number,
): () => void {
  const masses = new Float64Array(buffer, at.masses, students);
  const byMass = Int32Array.from(range(students)).sort((a, b) => masses[b]! - masses[a]!);
  const [least, spare] = [Math.floor(students / blocks), students % blocks];
  const startOf = (block: number): number => block * least + Math.min(block, spare);
  const hands = [at.centres, at.candidates].map(
    (region) => new Int32Array(buffer, region, students),
  );
  const deal = (hand: Int32Array): void => {
    for (let first = 0, round = 0; first < students; first += blocks, round++) {
      const count = Math.min(blocks, students - first);
      const cut = Math.floor(random() * count);
      for (let block = 0; block < count; block++) {
        hand[startOf(block) + round] = byMass[first + ((block + cut) % count)]!;
      }
    }
  };
  return () => {
    hands.forEach(deal);
    for (let block = 0; block < blocks; block++) {
      const [offset, count] = [4 * startOf(block), startOf(block + 1) - startOf(block)];
      kernel.pushBlock(
        at.centres + offset,
        count,
        at.candidates + offset,
        count,
        at.masses,
        at.rows,
        at.pulls,
        width,
        at.scratch,
      );
    }
  };
}
