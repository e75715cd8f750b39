import { sendDigests } from '../actions/messages/digests.ts';
import { eraseLateWrites } from '../actions/records/erase.ts';
import { isSyncing } from '../actions/records/lifetime.ts';
import { refreshCourse } from '../actions/sync/refresh-course.ts';
import { applyRetention } from '../actions/records/retention.ts';
import type { Job } from '../actions/sync/sync-course.ts';
import type { Analysis } from '../analysis/analyse.ts';
import { CanvasError, isCanvasError } from '../canvas/errors.ts';
import { IDLE, markConnectionDead } from '../store/courses.ts';
import type { StoredCourse, SyncStatus } from '../store/courses.ts';
import { findSchool } from '../store/schools.ts';
import { releaseCourse } from '../store/work.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { jobSeconds } from '../system/metrics.ts';
import { UserError } from '../system/user-error.ts';
import { digestWeek, nextAttempt, nextVisit, workDue } from './schedule.ts';
import { runInThread } from './threads.ts';

const ANALYSIS = new URL('../analysis/analyse', import.meta.url);
const UNEXPECTED =
  'Kith met an unexpected error. It will try again; if this lasts, tell your Canvas admin.';

type Outcome = Parameters<typeof releaseCourse>[1];

/** Does all that a claimed course is due, then unlocks it until its next turn. */
export async function tendCourse(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<void> {
  const outcome = await tend(config, held, signal).catch((error: unknown) =>
    signal.aborted ? handedBack(held) : failed(held, error),
  );
  if (outcome && !(await releaseCourse(held, outcome))) await eraseLateWrites(held);
}

/** Null when the course has been purged. */
async function tend(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<Outcome | null> {
  const school = await findSchool(held.schoolId);
  if (!school) throw new Error('The course has no school.');
  if ((await applyRetention(config, school, held, Date.now())) === 'purged') return null;

  const work = workDue(held, Date.now());
  const current =
    work === 'none' ? held : await refreshOrRescore({ config, school, held, work, signal });
  const readCanvas = work !== 'none' && work !== 'rescore';
  const week = readCanvas ? digestWeek(current, Date.now()) : null;
  if (week) await sendDigests(config, school, current, week);
  const sync: SyncStatus =
    readCanvas || held.sync.error === null ? IDLE : { ...held.sync, state: 'failed' };
  return { done: true, dueAt: nextVisit(current, Date.now()), sync };
}

/** A switch, an opt-out or an erasure does not wait for a Canvas that keeps failing. */
async function refreshOrRescore(job: Job): Promise<StoredCourse> {
  const { generation, work } = job.held;
  try {
    return await refresh(job);
  } catch (error) {
    if (error instanceof CanvasError && generation && generation.edits !== work.edits)
      await refresh({ ...job, work: 'rescore' });
    throw error;
  }
}

async function refresh(job: Job): Promise<StoredCourse> {
  const { held, work, signal } = job;
  const stopTimer = jobSeconds.startTimer({ work, outcome: 'failed' });
  const generation = await refreshCourse(job, (input) =>
    runInThread<Analysis>(ANALYSIS, 'analyse', input, signal),
  ).catch((error: unknown) => {
    stopTimer();
    throw error;
  });
  const outcome = generation ? 'published' : 'superseded';
  log.info({ course: held.key, work, outcome, seconds: stopTimer({ outcome }) }, 'job ended');
  return { ...held, generation };
}

function handedBack({ sync }: StoredCourse): Outcome {
  return { done: false, dueAt: Date.now(), sync: { ...sync, state: 'waiting' } };
}

async function failed(held: StoredCourse, error: unknown): Promise<Outcome> {
  log.warn({ course: held.key, err: error }, 'job failed');
  if (isCanvasError(error, 'reconnect', 'scope', 'sections', 'forbidden'))
    await markConnectionDead(held);
  const failures = held.sync.failures + 1;
  const message = error instanceof UserError ? error.message : UNEXPECTED;
  return {
    // "Sync now" on a course that has stopped syncing is not tried for ever.
    done: error instanceof CanvasError && !isSyncing(held, Date.now()),
    dueAt: nextAttempt(failures, Date.now()),
    sync: { ...IDLE, state: 'failed', error: message, failures },
  };
}
