import { sendDigests } from '../actions/digests.ts';
import { refreshCourse } from '../actions/refresh-course.ts';
import { applyRetention } from '../actions/retention.ts';
import type { Job } from '../actions/sync-course.ts';
import type { Analysis } from '../analysis/analyse.ts';
import { isCanvasError } from '../canvas/errors.ts';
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

/** Does all that a claimed course is due, then unlocks it until its next turn. */
export async function tendCourse(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<void> {
  try {
    const school = await findSchool(held.schoolId);
    if (!school) throw new Error('The course has no school.');
    if ((await applyRetention(config, school, held, Date.now())) === 'purged') return;

    const work = workDue(held, Date.now());
    const current = work === 'none' ? held : await refresh({ config, school, held, work, signal });
    const readCanvas = work !== 'none' && work !== 'rescore';
    const week = readCanvas ? digestWeek(current, Date.now()) : null;
    if (week) await sendDigests(config, school, current, week);
    const sync: SyncStatus =
      readCanvas || held.sync.error === null ? IDLE : { ...held.sync, state: 'failed' };
    await releaseCourse(held, { done: true, dueAt: nextVisit(current, Date.now()), sync });
  } catch (error) {
    if (signal.aborted)
      await releaseCourse(held, {
        done: false,
        dueAt: Date.now(),
        sync: { ...held.sync, state: 'waiting' },
      });
    else await recordFailure(held, error);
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

async function recordFailure(held: StoredCourse, error: unknown): Promise<void> {
  log.warn({ course: held.key, err: error }, 'job failed');
  if (isCanvasError(error, 'reconnect', 'scope', 'sections', 'forbidden'))
    await markConnectionDead(held);
  const failures = held.sync.failures + 1;
  const message = error instanceof UserError ? error.message : UNEXPECTED;
  await releaseCourse(held, {
    done: false,
    dueAt: nextAttempt(failures, Date.now()),
    sync: { ...IDLE, state: 'failed', error: message, failures },
  });
}
