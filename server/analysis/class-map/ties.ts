import type { Id } from '../../course/record.ts';

/** Two students who had exchanges, in either direction. */
export interface Tie {
  ids: [Id, Id];
  count: number;
}

/** Counts the exchanges of each pair among some students. */
export class TieCounter {
  readonly #ids: Id[];
  readonly #numbers: Map<Id, number>;
  readonly #ties = new Map<number, Tie>();

  constructor(studentIds: Iterable<Id>) {
    this.#ids = [...studentIds];
    this.#numbers = new Map(this.#ids.map((id, index) => [id, index]));
  }

  add(fromId: Id, toId: Id): void {
    const [from, to] = [this.#numbers.get(fromId), this.#numbers.get(toId)];
    if (from === undefined || to === undefined) return;
    const [first, second] = [Math.min(from, to), Math.max(from, to)];
    const key = first * this.#ids.length + second;
    const tie = this.#ties.get(key);
    if (tie) tie.count++;
    else this.#ties.set(key, { ids: [this.#ids[first]!, this.#ids[second]!], count: 1 });
  }

  strongestFirst(): Tie[] {
    return [...this.#ties.values()].sort((a, b) => b.count - a.count);
  }
}

/** Thins ties that come strongest first, so that each student keeps their `perStudent` strongest. */
export function strongestTies(ties: readonly Tie[], perStudent: number): Tie[] {
  const seen = new Map<Id, number>();
  const rankFor = (id: Id): number => {
    const rank = seen.get(id) ?? 0;
    seen.set(id, rank + 1);
    return rank;
  };
  return ties.filter(({ ids: [a, b] }) => Math.min(rankFor(a), rankFor(b)) < perStudent);
}
