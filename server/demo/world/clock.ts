import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';

export interface Clock {
  now(): Time;
  /** Stops the clock at this time. */
  set(at: Time): void;
  advance(milliseconds: number): void;
}

export function wholeSecond(at: Time): Time {
  return Math.floor(at / SECOND) * SECOND;
}

/** Stands still at `stoppedAt` if given, and otherwise follows the real time. */
export function createClock(stoppedAt?: Time): Clock {
  let offset = 0;
  return {
    now: () => wholeSecond((stoppedAt ?? Date.now()) + offset),
    set(at) {
      stoppedAt = at;
      offset = 0;
    },
    advance(milliseconds) {
      offset += milliseconds;
    },
  };
}
