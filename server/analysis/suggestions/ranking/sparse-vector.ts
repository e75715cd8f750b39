import { topOf } from '../../maths/top.ts';

/** A long vector that is mostly zero. Filling one again is far quicker than making a new map. */
export class SparseVector {
  readonly values: Float64Array;
  /** Where it is not zero. */
  readonly indexes: number[] = [];

  constructor(length: number) {
    this.values = new Float64Array(length);
  }

  /** `amount` must be positive. */
  add(index: number, amount: number): void {
    if (this.values[index] === 0) this.indexes.push(index);
    this.values[index]! += amount;
  }

  scale(factor: number): void {
    for (const index of this.indexes) this.values[index]! *= factor;
  }

  clear(): void {
    this.scale(0);
    this.indexes.length = 0;
  }

  /** The indexes of the greatest values, the greatest first. */
  strongest(count: number): number[] {
    return topOf(this.indexes, count, (index) => this.values[index]!);
  }
}
