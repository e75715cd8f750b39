const FACTORS = 8;
/** A row of the table is a feature's factors, then its bias. */
const WIDTH = FACTORS + 1;
/** V8 reads an exported constant anew at each turn of a loop, so these are exported apart. */
export const ROW_SHAPE = { FACTORS, WIDTH };

/** The thread's bias, plus its product with the student. */
export function scoreOf(student: Float64Array, thread: Float64Array): number {
  let score = thread[FACTORS]!;
  for (let k = 0; k < FACTORS; k++) score += student[k]! * thread[k]!;
  return score;
}

/** A weighted sum of some rows of a factor table: one student, or one thread. */
export class Combination {
  readonly #table: Float32Array;
  readonly #starts: number[] = [];
  readonly #weights: number[] = [];
  readonly sum = new Float64Array(WIDTH);
  readonly #change = new Float64Array(WIDTH);
  #count = 0;

  constructor(table: Float32Array) {
    this.#table = table;
  }

  reset(): this {
    this.#count = 0;
    for (let k = 0; k < WIDTH; k++) this.sum[k] = this.#change[k] = 0;
    return this;
  }

  add(row: number, weight: number): void {
    const table = this.#table;
    const sum = this.sum;
    const start = row * WIDTH;
    this.#starts[this.#count] = start;
    this.#weights[this.#count++] = weight;
    for (let k = 0; k < WIDTH; k++) sum[k]! += weight * table[start + k]!;
  }

  planChange(towards: Combination, step: number, biasStep: number): void {
    for (let k = 0; k < FACTORS; k++) this.#change[k]! += step * towards.sum[k]!;
    this.#change[FACTORS]! += biasStep;
  }

  /** Moves each of its rows by the planned change, in proportion to the row's weight. */
  applyChange(): void {
    const table = this.#table;
    const change = this.#change;
    for (let term = 0; term < this.#count; term++) {
      const start = this.#starts[term]!;
      const weight = this.#weights[term]!;
      for (let k = 0; k < WIDTH; k++) table[start + k]! += weight * change[k]!;
    }
  }
}
