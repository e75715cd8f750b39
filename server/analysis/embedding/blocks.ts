import { range } from 'd3-array';
import { roundUp } from '../maths/workspace.ts';
import type { SkipGramSpace } from './kernel.ts';
import { LARGEST_EXACT_CLASS, PRODUCTS_PER_TOKEN, SMALLEST_BLOCK } from './thresholds.ts';

/** How many centres the kernel takes at a time. */
const PANEL = 32;

/** The floats that the kernel needs to push a block of so many students. */
export function scratchFor(students: number, width: number): number {
  return (3 * width + PANEL) * roundUp(students, 8) + 2 * width * PANEL;
}

/** One block is the exact softmax. More keep its cost in proportion to the corpus. */
export function countBlocks(students: number, tokens: number): number {
  if (students <= LARGEST_EXACT_CLASS) return 1;
  return Math.ceil(students / Math.max(SMALLEST_BLOCK, (PRODUCTS_PER_TOKEN * tokens) / students));
}

/**
 * Gives the function that adds one step's pushes. It partitions the students into blocks twice, as
 * centres and as candidates, and normalises each centre over the candidates of its block. Taking them
 * in order of mass gives every block the same mix of busy and quiet students.
 */
export function pusher(
  { kernel, buffer, at }: SkipGramSpace,
  masses: Float64Array,
  { blocks, width, random }: { blocks: number; width: number; random: () => number },
): () => void {
  const students = masses.length;
  const byMass = range(students).sort((a, b) => masses[b]! - masses[a]!);
  const [least, spare] = [Math.floor(students / blocks), students % blocks];
  const starts = range(blocks + 1).map((block) => block * least + Math.min(block, spare));
  const orders = [at.centres, at.candidates].map(
    (region) => new Int32Array(buffer, region, students),
  );
  const partition = (order: Int32Array): void => {
    for (let first = 0, round = 0; first < students; first += blocks, round++) {
      const count = Math.min(blocks, students - first);
      const cut = Math.floor(random() * count);
      for (let block = 0; block < count; block++) {
        order[starts[block]! + round] = byMass[first + ((block + cut) % count)]!;
      }
    }
  };

  orders.forEach(partition);
  return () => {
    for (let block = 0; block < blocks; block++) {
      const [offset, count] = [4 * starts[block]!, starts[block + 1]! - starts[block]!];
      kernel.pushBlock(
        at.centres + offset,
        at.candidates + offset,
        count,
        at.masses,
        at.rows,
        at.pulls,
        width,
        PANEL,
        at.scratch,
      );
    }
    if (blocks > 1) orders.forEach(partition);
  };
}
