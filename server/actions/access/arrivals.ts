// When a class launches all at once, its pages come first, and what they set off can wait.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../course/time.ts';

/** Launches that are closer than this are one arrival. */
const PAUSE = SECOND / 4;
const LONGEST_WAIT = 15 * SECOND;

const arriving = new LRUCache<string, true>({ max: 1000, ttl: PAUSE });

export function noteArrival(courseKey: string): void {
  arriving.set(courseKey, true);
}

/** Waits for a pause in the course's launches at this process. */
export async function afterArrivals(courseKey: string, signal?: AbortSignal): Promise<void> {
  for (let waited = 0; arriving.has(courseKey) && waited < LONGEST_WAIT; waited += PAUSE)
    await sleep(PAUSE, undefined, { signal });
}
