import { compareIds } from '../../course/people.ts';
import type { NamedExchange } from '../../course/exchanges.ts';
import type { Id } from '../../course/record.ts';

/** Two students who had exchanges, in either direction. */
export interface Tie {
  ids: [Id, Id];
  count: number;
}

/** Strongest first. */
export function tiesAmong(exchanges: Iterable<NamedExchange>, studentIds: ReadonlySet<Id>): Tie[] {
  const ties = new Map<string, Tie>();
  for (const { fromId, toId } of exchanges) {
    if (!studentIds.has(fromId) || !studentIds.has(toId)) continue;
    const ids: [Id, Id] = compareIds(fromId, toId) < 0 ? [fromId, toId] : [toId, fromId];
    const key = ids.join('\n');
    const tie = ties.get(key);
    if (tie) tie.count++;
    else ties.set(key, { ids, count: 1 });
  }
  return [...ties.values()].sort((a, b) => b.count - a.count);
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
