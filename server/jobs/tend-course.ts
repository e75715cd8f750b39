import { setTimeout as sleep } from 'node:timers/promises';
import type { sendDigests } from '../actions/messages/digests.ts';
import { eraseLateWrites } from '../actions/records/erase.ts';
import { isSyncing } from '../actions/records/lifetime.ts';
import { applyRetention } from '../actions/records/retention.ts';
import type { refreshCourse } from '../actions/sync/refresh-course.ts';
import type { CourseJob } from '../actions/sync/sync-course.ts';
import { MINUTE, SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { IDLE } from '../store/courses.ts';
import type { StoredCourse, SyncStatus } from '../store/courses.ts';
import { findSchool } from '../store/schools.ts';
import { releaseCourse } from '../store/work.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { jobSeconds } from '../system/metrics.ts';
import { UserError } from '../system/user-error.ts';
import { runInProcess } from './processes.ts';
import { digestWeek, nextVisit, workDue } from './schedule.ts';

const REFRESH = new URL('../actions/sync/refresh-course', import.meta.url);
const DIGESTS = new URL('../actions/messages/digests', import.meta.url);

/** Past this, a job's memory matters more than its CPU. */
const HUGE_COURSE_STUDENTS = 2500;
const DEADLINE_MINUTES = 30;
const TOO_SLOW = `Reading this course took over ${DEADLINE_MINUTES} minutes, so Kith stopped. It will try again.`;
const UNEXPECTED =
  'Kith met an unexpected error. It will try again; if this lasts, tell your Canvas admin.';

interface RunEnd {
  /** False leaves the work for the next run. */
  done: boolean;
  sync: SyncStatus;
  /** When the job is next due. Null to back off. */
  nextAt: Time | null;
}

/**
 * Does all that a claimed course is due, and gives the time of its next turn. Null when the course
 * has been purged, or has passed to another job. Throws if the work is to be tried again.
 */
export async function tendCourse(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<Time | null> {
  const end = await tend(config, held, signal).catch((error: unknown) =>
    signal.aborted ? handedBack(held) : failed(held, error),
  );
  if (!end) return null;
  if (!(await releaseCourse(held, end))) {
    // The last writes of a process that has just been killed may still be on their way.
    if (signal.aborted) await sleep(SECOND);
    await eraseLateWrites(held);
    return null;
  }
  if (end.nextAt === null) throw new Error(end.sync.error ?? UNEXPECTED);
  return end.nextAt;
}

/** Null when the course has been purged. */
async function tend(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<RunEnd | null> {
  const school = await findSchool(held.schoolId);
  if (!school) throw new Error('The course has no school.');
  if ((await applyRetention(config, school, held, Date.now())) === 'purged') return null;

  const work = workDue(held, Date.now());
  const stored = work === 'none' ? held : await refresh({ config, school, held, work }, signal);
  const readCanvas = work !== 'none' && work !== 'rescore';
  const week = readCanvas ? digestWeek(stored, Date.now()) : null;
  // Never killed: a letter that is cut off can be neither confirmed nor sent again.
  if (week)
    await runInProcess<typeof sendDigests>(DIGESTS, 'sendDigests', [config, school, stored, week]);
  const sync: SyncStatus =
    readCanvas || held.sync.error === null ? IDLE : { ...held.sync, state: 'failed' };
  return { done: true, sync, nextAt: nextVisit(stored, Date.now()) };
}

async function refresh(job: CourseJob, signal: AbortSignal): Promise<StoredCourse> {
  const { held, work } = job;
  const stopTimer = jobSeconds.startTimer({ work, outcome: 'failed' });
  const deadline = AbortSignal.timeout(DEADLINE_MINUTES * MINUTE);
  const { generation, scored } = await runInProcess<typeof refreshCourse>(
    REFRESH,
    'refreshCourse',
    [job],
    {
      signal: AbortSignal.any([signal, deadline]),
      savesMemory: (held.generation?.students ?? Infinity) > HUGE_COURSE_STUDENTS,
    },
  ).catch((error: unknown) => {
    stopTimer();
    throw deadline.aborted ? new UserError(TOO_SLOW) : error;
  });
  const outcome = generation ? 'published' : 'superseded';
  const seconds = stopTimer({ outcome });
  log.info({ course: held.key, work, outcome, scored, seconds }, 'job ended');
  return { ...held, generation };
}

function handedBack({ sync }: StoredCourse): RunEnd {
  return { done: false, sync: { ...sync, state: 'waiting' }, nextAt: Date.now() };
}

function failed(held: StoredCourse, error: unknown): RunEnd {
  log.warn({ course: held.key, err: error }, 'job failed');
  const isKnown = error instanceof UserError;
  return {
    // "Sync now" on a course that has stopped syncing is not tried for ever.
    done: isKnown && !isSyncing(held, Date.now()),
    sync: { ...IDLE, state: 'failed', error: isKnown ? error.message : UNEXPECTED },
    nextAt: null,
  };
}
