import { shuffler, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { required } from '../world/world.ts';

export interface Chance {
  between(low: number, high: number): number;
  happens(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
  /** Like `pick`, but no item comes again until the whole list has been dealt. */
  deal(items: readonly string[]): string;
  /** An index, drawn in proportion to its weight. -1 if there is no weight at all. */
  weighted(weights: readonly number[]): number;
  shuffled<T>(items: readonly T[]): T[];
}

export function createChance(seed: number): Chance {
  const random = randomLcg(seed);
  // Neighbouring seeds give nearly the same first few numbers.
  for (let warmUp = 0; warmUp < 4; warmUp++) random();
  const shuffled: Chance['shuffled'] = (items) => shuffler(random)([...items]);
  const decks = new Map<readonly string[], string[]>();
  return {
    between: (low, high) => low + random() * (high - low),
    happens: (probability) => random() < probability,
    pick: (items) => required(items[Math.floor(random() * items.length)], 'item to pick'),
    weighted(weights) {
      let left = random() * sum(weights);
      return weights.findIndex((weight) => (left -= weight) < 0);
    },
    deal(items) {
      if (!decks.get(items)?.length) decks.set(items, shuffled(items));
      return required(decks.get(items)?.pop(), 'item to deal');
    },
    shuffled,
  };
}
