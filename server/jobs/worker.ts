import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../course/time.ts';
import type { StoredCourse } from '../store/courses.ts';
import { claimCourse, LEASE, renewLease } from '../store/work.ts';
import type { Lane } from '../store/work.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { tendCourse } from './tend-course.ts';

/** Large courses have a lane of their own, so neither kind waits for the other. */
const LANES: Lane[] = ['small', 'small', 'small', 'small', 'large'];
const POLL = SECOND;

export interface Worker {
  /** Hands running jobs back to the queue, unpublished. */
  stop(): Promise<void>;
}

export function startWorker(config: Config): Worker {
  const stopping = new AbortController();
  const loops = LANES.map((lane, index) =>
    runLane(config, lane, (index / LANES.length) * POLL, stopping.signal),
  );
  return {
    async stop() {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}

async function runLane(
  config: Config,
  lane: Lane,
  stagger: number,
  stopping: AbortSignal,
): Promise<void> {
  const pause = (delay: number): Promise<void> =>
    sleep(delay, undefined, { signal: stopping }).catch(() => undefined);
  await pause(stagger);
  while (!stopping.aborted) {
    try {
      const held = await claimCourse(lane);
      await (held ? tendUnderLease(config, held, stopping) : pause(POLL));
    } catch (error) {
      // The database is away. A course left locked is claimed again once its lease ends.
      log.error({ err: error }, 'worker cannot reach the queue');
      await pause(POLL);
    }
  }
}

async function tendUnderLease(
  config: Config,
  held: StoredCourse,
  stopping: AbortSignal,
): Promise<void> {
  const job = new AbortController();
  const abort = (): void => {
    job.abort();
  };
  stopping.addEventListener('abort', abort);
  const heartbeat = setInterval(() => {
    renewLease(held).then(
      (stillHeld) => {
        if (!stillHeld) abort();
      },
      (error: unknown) => {
        log.warn({ course: held.key, err: error }, 'lease not renewed');
      },
    );
  }, LEASE / 6);
  try {
    await tendCourse(config, held, job.signal);
  } finally {
    clearInterval(heartbeat);
    stopping.removeEventListener('abort', abort);
  }
}
