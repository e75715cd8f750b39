import { setTimeout as sleep } from 'node:timers/promises';
import { MongoBackend } from '@agendajs/mongo-backend';
import { Agenda, exponential } from 'agenda';
import type { Job } from 'agenda';
import mongoose from 'mongoose';
import { HOUR, SECOND } from '../course/time.ts';
import { findCourse, listCoursesToWake } from '../store/courses.ts';
import type { StoredCourse } from '../store/courses.ts';
import { deleteJob, Jobs, wakeJob } from '../store/jobs.ts';
import type { JobData, Lane } from '../store/jobs.ts';
import { claimCourse, isHeld } from '../store/work.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { tendCourse } from './tend-course.ts';

/** How many jobs of each lane one worker runs at once. */
const LANES: Record<Lane, number> = { 'small course': 4, 'large course': 1 };
/** A dead worker's jobs pass to another after this long. */
const LOCK = 30 * SECOND;
const HEARTBEAT = 3 * SECOND;

export const backoff = exponential({ delay: 15 * SECOND, maxDelay: HOUR, maxRetries: Infinity });

export interface Worker {
  /** Hands running jobs back to the queue, unpublished. */
  stop(): Promise<void>;
}

export async function startWorker(config: Config): Promise<Worker> {
  const backend = new MongoBackend({
    mongo: mongoose.connection.getClient().db(mongoose.connection.name),
    collection: Jobs.collection.name,
  });
  const agenda = new Agenda({ backend, processEvery: SECOND / 2 });
  const stopping = new AbortController();
  for (const [lane, concurrency] of Object.entries(LANES)) {
    agenda.define<JobData>(lane, (job) => run(config, job, stopping.signal), {
      concurrency,
      lockLimit: concurrency,
      lockLifetime: LOCK,
      backoff,
    });
  }

  let running = 0;
  agenda.on('error', logQueueError);
  agenda.on('start', () => running++);
  agenda.on('complete', (job: Job) => {
    wakeIfAsked((job.attrs.data as JobData).courseKey)
      .catch(logQueueError)
      .finally(() => running--);
  });
  // A restore can bring back a course without its job.
  for (const stored of await listCoursesToWake())
    await wakeJob(stored, stored.work.dueAt ?? Date.now());
  await agenda.start();
  return {
    async stop() {
      stopping.abort();
      await agenda.stop().catch(logQueueError);
      while (running > 0) await sleep(20);
    },
  };
}

function logQueueError(error: unknown): void {
  log.error({ err: error }, 'worker cannot reach the queue');
}

/** A failure is thrown on to Agenda, which counts it and backs off. */
async function run(config: Config, job: Job<JobData>, stopping: AbortSignal): Promise<void> {
  const held = await claimCourse(job.attrs.data.courseKey);
  if (!held) return;
  const lost = new AbortController();
  const heartbeat = setInterval(() => {
    keepLock(job, held, lost).catch(logQueueError);
  }, HEARTBEAT);
  try {
    const next = await tendCourse(config, held, AbortSignal.any([stopping, lost.signal]));
    job.attrs.nextRunAt = new Date(next ?? Date.now() + LOCK);
  } finally {
    clearInterval(heartbeat);
  }
}

/** Agenda's lock has no owner, so only the epoch tells whether the job still has its course. */
async function keepLock(job: Job, held: StoredCourse, lost: AbortController): Promise<void> {
  if (!(await isHeld(held))) lost.abort();
  else if (job.attrs.lockedAt) await job.touch();
}

/** Agenda ends a run by writing the job's whole state, over any request that came meanwhile. */
async function wakeIfAsked(courseKey: string): Promise<void> {
  const stored = await findCourse(courseKey);
  await (stored ? wakeJob(stored, stored.work.dueAt) : deleteJob(courseKey));
}
