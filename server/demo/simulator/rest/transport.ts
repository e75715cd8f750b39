import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestHandler } from 'express';
import { SECOND } from '../../../course/time.ts';
import type { SimSchool } from '../school.ts';
import { bearerOf } from '../tokens.ts';
import { SimRefusal } from './refusal.ts';

const FULL = 600;
const HARD_CAP = 800;
const DRAIN_PER_SECOND = 10;
const UP_FRONT = 50;
const BASE_COST = 0.02;
const SERVER_ERRORS = [500, 502, 503, 504];

/** Canvas's leaky bucket. Gives a function that adds to one token's level and returns it. */
function createBuckets(): (token: string, amount: number) => number {
  const buckets = new Map<string, { level: number; at: number }>();
  return (token, amount) => {
    const now = performance.now();
    const { level, at } = buckets.get(token) ?? { level: 0, at: now };
    const drained = Math.max(level - ((now - at) / SECOND) * DRAIN_PER_SECOND, 0);
    const filled = Math.min(Math.max(drained + amount, 0), HARD_CAP);
    buckets.set(token, { level: filled, at: now });
    return filled;
  };
}

function throttled(status: number): SimRefusal {
  const reason = status === 429 ? 'Too Many Requests' : 'Forbidden';
  const headers = { 'X-Rate-Limit-Remaining': '0.0' };
  return new SimRefusal(status, `${status} ${reason} (Rate Limit Exceeded)\n`, headers);
}

/** Counts each request, and fails those that the `fault` behaviour picks. */
export function injectFaults(school: SimSchool): RequestHandler {
  return (req, res, next) => {
    const { counters, behaviour } = school;
    counters.requests.push(`${req.method} ${req.originalUrl}`);
    if (!req.headers['user-agent']) throw new SimRefusal(403, 'A valid user agent is required.');
    const fault = behaviour.fault({ method: req.method, path: req.baseUrl + req.path });
    if (fault) counters.faults += 1;
    switch (fault) {
      case '429':
      case '403':
        throw throttled(Number(fault));
      case '5xx':
        throw new SimRefusal(SERVER_ERRORS[counters.faults % 4] ?? 500, 'An error occurred.');
      case 'reset':
        req.socket.resetAndDestroy();
        return;
      case 'hang':
        return;
      case 'lost-reply':
        res.send = () => (req.socket.resetAndDestroy(), res);
    }
    next();
  };
}

/** Holds the up-front charge for as long as the request takes, then swaps in its true cost. */
export function throttle(school: SimSchool): RequestHandler {
  const fill = createBuckets();
  let running = 0;
  return async (req, res, next) => {
    const { counters, behaviour } = school;
    const { latencyMs, throttleStatus, requestCost } = behaviour;
    const token = bearerOf(req) ?? '';
    if (fill(token, UP_FRONT) >= FULL && throttleStatus !== null) {
      fill(token, -UP_FRONT);
      counters.throttled += 1;
      throw throttled(throttleStatus);
    }
    running += 1;
    counters.mostAtOnce = Math.max(counters.mostAtOnce, running);
    if (latencyMs > 0) await sleep(latencyMs);
    running -= 1;
    const cost = requestCost ?? BASE_COST + latencyMs / SECOND;
    const level = fill(token, cost - UP_FRONT);
    res.set('X-Request-Cost', cost.toFixed(4));
    res.set('X-Rate-Limit-Remaining', Math.max(throttleStatus ? FULL - level : FULL, 0).toFixed(1));
    next();
  };
}
