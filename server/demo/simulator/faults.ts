import { randomLcg } from 'd3-random';
import type { Behaviour, Fault } from './school.ts';

const USUAL_FAULTS: Fault[] = ['429', '403', '5xx', 'reset', 'hang'];

/** A `fault` behaviour that fails the given share of requests, in a seeded order. */
export function randomFaults(rate: number, seed: number, kinds = USUAL_FAULTS): Behaviour['fault'] {
  const random = randomLcg(seed);
  return () => (random() < rate ? (kinds[Math.floor(random() * kinds.length)] ?? null) : null);
}
