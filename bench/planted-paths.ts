import { bisectRight, cumsum, range } from 'd3-array';
import { randomGamma, randomLcg } from 'd3-random';
import { PRIORS, rowLeaving, START_ROW } from '../server/analysis/paths/model.ts';
import type { Sequence, Sizes, Tables } from '../server/analysis/paths/model.ts';

export interface PlantOptions {
  sizes: Sizes;
  students: number;
  weeks: number;
  wordsPerWeek: number;
  seed: number;
  /** Each state's topics. Drawn from the prior if not given, when two states may well be alike. */
  mixes?: number[][];
}

export interface Planted {
  model: Tables;
  sequences: Sequence[];
  /** Each week's true state, in the order of the sequences. */
  states: number[];
}

const DOCUMENTS_PER_WEEK = 3;
/** With word frequencies that fall as 1/rank, this makes common words turn up in many topics. */
const WORD_CONCENTRATION = 30;

/** Draws a model, then students' weeks from it. */
export function plantPaths({
  sizes,
  students,
  weeks,
  wordsPerWeek,
  seed,
  mixes,
}: PlantOptions): Planted {
  const random = randomLcg(seed);
  const gamma = randomGamma.source(random);
  const dirichlet = (rows: number, width: number, prior: (j: number) => number): number[][] =>
    range(rows).map(() => {
      const draws = range(width).map((j) => gamma(prior(j))());
      const total = draws.reduce((a, b) => a + b);
      return draws.map((draw) => draw / total);
    });
  const model = {
    topics: mixes ?? dirichlet(sizes.states, sizes.topics, () => PRIORS.alpha),
    words: dirichlet(sizes.topics, sizes.vocabulary, (rank) => WORD_CONCENTRATION / (rank + 50)),
    types: dirichlet(sizes.states, sizes.types, () => PRIORS.nu),
    moves: dirichlet(1 + sizes.states * sizes.classes, sizes.states, () => 0.5),
  };
  const drawFrom = (table: number[][]): ((row: number) => number) => {
    const sums = table.map((row) => cumsum(row));
    return (row) => bisectRight(sums[row]!, random() * sums[row]!.at(-1)!);
  };
  const [topic, word] = [drawFrom(model.topics), drawFrom(model.words)];
  const [type, move] = [drawFrom(model.types), drawFrom(model.moves)];

  const states: number[] = [];
  const sequences = range(students).map(() => {
    let row = START_ROW;
    return range(weeks).map(() => {
      const state = move(row);
      const connection = Math.floor(random() * sizes.classes);
      const documents = range(DOCUMENTS_PER_WEEK).map(() => type(state));
      states.push(state);
      row = rowLeaving(state, connection, sizes.classes);
      return {
        connection,
        types: range(sizes.types).map((d) => documents.filter((drawn) => drawn === d).length),
        words: Int32Array.from({ length: wordsPerWeek }, () => word(topic(state))),
      };
    });
  });
  return { model, sequences, states };
}
