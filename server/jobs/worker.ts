import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoBackend } from '@agendajs/mongo-backend';
import { Agenda, exponential, InMemoryNotificationChannel, toJobId } from 'agenda';
import type { Job } from 'agenda';
import mongoose from 'mongoose';
import type { carryOutErasure } from '../actions/records/erase.ts';
import { HOUR, SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { findCourse, listCoursesToWake } from '../store/courses.ts';
import { deleteJob, HEARTBEAT, Jobs, LOCK, queued, wakeJob } from '../store/jobs.ts';
import type { CourseJobData, Erasure, Lane, ReportJobData } from '../store/jobs.ts';
import { claimCourse, isHeld } from '../store/work.ts';
import { forgetWorker, noteWorkerAlive } from '../store/workers.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { makeReport } from './make-report.ts';
import { routeAroundHangs } from './overflow.ts';
import { runInProcess } from './processes.ts';
import { tendCourse } from './tend-course.ts';

const ERASE = new URL('../actions/records/erase', import.meta.url);

/** How many jobs of each lane one worker runs at once. */
const LANES: Record<Lane, number> = {
  'small course': 4,
  'large course': 1,
  overflow: 5,
  erasure: 2,
  'study report': 1,
};
/** How soon a worker finds a job that another process has queued. */
const POLL = 2 * SECOND;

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
  const notificationChannel = new InMemoryNotificationChannel();
  const agenda = new Agenda({ backend, notificationChannel, processEvery: POLL });
  const fillLane = (jobName: string, dueAt: Time): void => {
    const anyJob = { jobId: toJobId(''), priority: 0, timestamp: new Date() };
    // It is refused while Agenda starts or stops.
    notificationChannel
      .publish({ ...anyJob, jobName, nextRunAt: new Date(dueAt) })
      .catch(() => undefined);
  };
  queued.on('job', fillLane);
  const stopping = new AbortController();
  defineLanes(agenda, config, stopping.signal);

  let running = 0;
  agenda.on('error', logQueueError);
  agenda.on('start', () => running++);
  agenda.on('complete', (job: Job) => {
    wakeIfAsked(job.attrs.data as Partial<CourseJobData>)
      .catch(logQueueError)
      .finally(() => {
        running--;
        fillLane(job.attrs.name, 0);
      });
  });
  // A restore can bring back a course without its job.
  for (const stored of await listCoursesToWake())
    await wakeJob(stored, stored.work.dueAt ?? Date.now());
  const name = randomUUID();
  await noteWorkerAlive(name);
  const chores = [
    repeat(HEARTBEAT, () => noteWorkerAlive(name), stopping.signal),
    repeat(SECOND, routeAroundHangs, stopping.signal),
  ];
  await agenda.start();
  return {
    async stop() {
      stopping.abort();
      queued.off('job', fillLane);
      await agenda.stop().catch(logQueueError);
      await Promise.all(chores);
      await forgetWorker(name).catch(logQueueError);
      while (running > 0) await sleep(20);
    },
  };
}

/** A failure is thrown on to Agenda, which counts it and backs off. */
function defineLanes(agenda: Agenda, config: Config, stopping: AbortSignal): void {
  const optionsFor = (lane: Lane): object => ({
    concurrency: LANES[lane],
    lockLimit: LANES[lane],
    lockLifetime: LOCK,
    backoff,
    // A course's job always has a next run, and so stays.
    removeOnComplete: true,
  });
  for (const lane of ['small course', 'large course', 'overflow'] as const)
    agenda.define<CourseJobData>(lane, (job) => runCourse(config, job, stopping), optionsFor(lane));
  agenda.define<Erasure>(
    'erasure',
    (job) =>
      beating(
        () => touch(job),
        () =>
          runInProcess<typeof carryOutErasure>(ERASE, 'carryOutErasure', [config, job.attrs.data], {
            signal: stopping,
          }),
      ),
    optionsFor('erasure'),
  );
  agenda.define<ReportJobData>(
    'study report',
    (job) =>
      beating(
        () => touch(job),
        () => makeReport(job.attrs.data.reportId, stopping),
      ),
    optionsFor('study report'),
  );
}

function logQueueError(error: unknown): void {
  log.error({ err: error }, 'worker cannot reach the queue');
}

/** Does a chore after each pause, until `signal` aborts. */
async function repeat(
  pause: number,
  chore: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  while (await sleep(pause, true, { signal }).catch(() => false))
    await chore().catch(logQueueError);
}

/** The last beat ends before the job does, so that it cannot lock the job again. */
async function beating<T>(beat: () => Promise<void>, work: () => Promise<T>): Promise<T> {
  const ended = new AbortController();
  const heartbeat = repeat(HEARTBEAT, beat, ended.signal);
  try {
    return await work();
  } finally {
    ended.abort();
    await heartbeat;
  }
}

async function touch(job: Job): Promise<void> {
  if (job.attrs.lockedAt) await job.touch();
}

async function runCourse(
  config: Config,
  job: Job<CourseJobData>,
  stopping: AbortSignal,
): Promise<void> {
  const held = await claimCourse(job.attrs.data.courseKey);
  if (!held) return;
  const lost = new AbortController();
  const next = await beating(
    // Agenda's lock has no owner, so only the epoch tells whether the job still has its course.
    async () => {
      if (await isHeld(held)) await touch(job);
      else lost.abort();
    },
    () => tendCourse(config, held, AbortSignal.any([stopping, lost.signal])),
  );
  job.attrs.nextRunAt = new Date(next ?? Date.now() + LOCK);
}

/** Agenda ends a run by writing the job's whole state, over any request that came meanwhile. */
async function wakeIfAsked({ courseKey }: Partial<CourseJobData>): Promise<void> {
  if (courseKey === undefined) return;
  const stored = await findCourse(courseKey);
  await (stored ? wakeJob(stored, stored.work.dueAt) : deleteJob(courseKey));
}
