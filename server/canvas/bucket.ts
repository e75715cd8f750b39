import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../course/time.ts';
import type { HttpReply } from '../system/http.ts';
import { isThrottled } from './http.ts';

// Canvas's defaults: a token's bucket holds 600, and each request in flight holds 50 of that.
const RESERVATION = 50;
const DRAIN_PER_MS = 10 / SECOND;
const MOST_AT_ONCE = 10;
/** Left free for a message sent on the same token, and for costs not yet reported. */
const SPARE = 60;
const ROOM_FOR_ONE = SPARE + RESERVATION;

/** Lets as many requests run at once as Canvas's rate-limit bucket has room for. */
export class Bucket {
  /** The room that there would be with none of our requests in flight. */
  #room = ROOM_FOR_ONE;
  #roomAt = performance.now();
  #capacity = ROOM_FOR_ONE;
  #inFlight = 0;
  readonly #waiting: (() => void)[] = [];

  async run(request: () => Promise<HttpReply>, signal: AbortSignal): Promise<HttpReply> {
    await new Promise<void>((start) => {
      this.#waiting.push(start);
      this.#admit();
    });
    try {
      const shortfall = ROOM_FOR_ONE - this.#roomNow();
      if (shortfall > 0) await sleep(shortfall / DRAIN_PER_MS, undefined, { signal });
      signal.throwIfAborted();
      const reply = await request();
      this.#learnFrom(reply);
      return reply;
    } finally {
      this.#inFlight--;
      this.#admit();
    }
  }

  #admit(): void {
    const fitting = Math.floor((this.#roomNow() - SPARE) / RESERVATION);
    const limit = Math.max(1, Math.min(MOST_AT_ONCE, fitting));
    while (this.#inFlight < limit && this.#waiting.length > 0) {
      this.#inFlight++;
      this.#waiting.shift()?.();
    }
  }

  #roomNow(): number {
    return Math.min(this.#capacity, this.#room + (performance.now() - this.#roomAt) * DRAIN_PER_MS);
  }

  #learnFrom(reply: HttpReply): void {
    const remaining = Number(reply.headers['x-rate-limit-remaining']);
    if (isThrottled(reply)) {
      this.#room = ROOM_FOR_ONE;
    } else if (Number.isFinite(remaining)) {
      // The header counts an unknown number of our other requests, so it only bounds the room.
      const expected = this.#roomNow() - (Number(reply.headers['x-request-cost']) || 0);
      const atMost = remaining + RESERVATION * (this.#inFlight - 1);
      this.#room = Math.max(remaining, Math.min(expected, atMost));
    } else if (reply.ok) {
      // A self-hosted Canvas may not throttle at all.
      this.#room = SPARE + RESERVATION * MOST_AT_ONCE;
    } else {
      return;
    }
    this.#roomAt = performance.now();
    this.#capacity = Math.max(this.#capacity, this.#room);
  }
}
