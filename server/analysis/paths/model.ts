/** One active week of one student. Words, document types and classes are small integers. */
export interface EncodedWeek {
  connection: number;
  /** How many documents of each type. */
  types: number[];
  words: ArrayLike<number> & Iterable<number>;
}

/** A student's active weeks, oldest first. */
export type Sequence = EncodedWeek[];

export interface Sizes {
  states: number;
  topics: number;
  types: number;
  classes: number;
  vocabulary: number;
}

/** Dirichlet priors on a state's topics, a topic's words, transitions and document types. */
export const PRIORS = { alpha: 0.1, beta: 0.001, gamma: 0.1, nu: 0.1 };

/** The model's four tables, as counts or as probabilities. */
export interface Tables {
  /** By state, then topic. */
  topics: number[][];
  /** By topic, then word. */
  words: number[][];
  /** By state, then document type. */
  types: number[][];
  /** The start row, then a row for each state and class: see `rowLeaving`. */
  moves: number[][];
}

const PRIOR_OF = {
  topics: PRIORS.alpha,
  words: PRIORS.beta,
  types: PRIORS.nu,
  moves: PRIORS.gamma,
};
const { log } = Math;

export const START_ROW = 0;

export function rowLeaving(state: number, connection: number, classes: number): number {
  return 1 + state * classes + connection;
}

/** The posterior mean of every row. */
export function estimate(counts: Tables): Tables {
  const smooth = (name: keyof Tables): number[][] =>
    counts[name].map((row) => {
      const total = row.reduce((sum, count) => sum + count + PRIOR_OF[name], 0);
      return row.map((count) => (count + PRIOR_OF[name]) / total);
    });
  return {
    topics: smooth('topics'),
    words: smooth('words'),
    types: smooth('types'),
    moves: smooth('moves'),
  };
}

/** The log of the collapsed joint, or of the factors of it that the given tables supply. */
export function logJoint(counts: Partial<Tables>): number {
  let sum = 0;
  for (const name of Object.keys(counts) as (keyof Tables)[]) {
    const prior = PRIOR_OF[name];
    for (const row of counts[name]!) {
      let seen = 0;
      for (const count of row) {
        for (let i = 0; i < count; i++) sum += log((prior + i) / (row.length * prior + seen++));
      }
    }
  }
  return sum;
}
