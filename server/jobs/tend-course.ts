import { setTimeout as sleep } from 'node:timers/promises';
import { afterArrivals } from '../actions/access/arrivals.ts';
import type { sendMail } from '../actions/messages/mail.ts';
import { isPurgeNoticeDue } from '../actions/messages/purge-notice.ts';
import { loadAhead } from '../actions/published/load.ts';
import { eraseLateWrites } from '../actions/records/erase.ts';
import { applyRetention } from '../actions/records/retention.ts';
import { withdrawUnscorable } from '../actions/records/withdraw.ts';
import { followSwitches } from '../actions/schools/follow-switches.ts';
import type { refreshCourse } from '../actions/sync/refresh-course.ts';
import type { CourseJob } from '../actions/sync/sync-course.ts';
import { SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { IDLE } from '../store/courses.ts';
import type { StoredCourse, SyncStatus } from '../store/courses.ts';
import { findSchool } from '../store/schools.ts';
import type { School } from '../store/schools.ts';
import {
  hasEdits,
  isSetAside,
  listSilentCourses,
  isUrgent,
  releaseCourse,
  requestWork,
} from '../store/work.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { jobSeconds } from '../system/metrics.ts';
import { runInProcess, runStoppably } from './processes.ts';
import { failed, handedBack, setAside, withinDeadline } from './run-end.ts';
import type { RunEnd } from './run-end.ts';
import { digestWeek, nextVisit, workDue } from './schedule.ts';

const REFRESH = new URL('../actions/sync/refresh-course', import.meta.url);
const MAIL = new URL('../actions/messages/mail', import.meta.url);

/** Past this, a job's memory matters more than its CPU. */
const HUGE_COURSE_STUDENTS = 2500;

/**
 * Does all that a claimed course is due, and gives the time of its next turn. Null when the course
 * is being purged, or has passed to another job. Throws if the work is to be tried again.
 */
export async function tendCourse(
  config: Config,
  held: StoredCourse,
  signal: AbortSignal,
): Promise<Time | null> {
  const end = await tend(config, held, signal).catch((error: unknown) =>
    signal.aborted ? handedBack(held) : failed(held, error),
  );
  if (!(await releaseCourse(held, end ?? { done: true, sync: IDLE }))) {
    // The last writes of a process that has just been killed may still be on their way.
    if (signal.aborted) await sleep(SECOND);
    await eraseLateWrites(held);
    return null;
  }
  if (end?.nextAt === null) throw new Error(end.sync.error ?? 'The job failed.');
  return end?.nextAt ?? null;
}

/** Null when the course is being purged. */
async function tend(
  config: Config,
  claimed: StoredCourse,
  signal: AbortSignal,
): Promise<RunEnd | null> {
  const school = await findSchool(claimed.schoolId);
  if (!school) throw new Error('The course has no school.');
  const held = await applyRetention(config, claimed, Date.now());
  if (!held) return null;
  if (await followSwitches(school, held)) return handedBack(held);

  const work = workDue(held, Date.now());
  const readsCanvas = work !== 'none' && work !== 'rescore';
  if (await rescoredFirst({ config, school, held, work: 'rescore' }, readsCanvas, signal))
    return handedBack(held);
  if (isSetAside(held)) {
    await mail(config, school, held, null, signal);
    return setAside(held, held.work.crashes);
  }

  if (work === 'active') await afterArrivals(held.key, signal);
  const stored = work === 'none' ? held : await refresh({ config, school, held, work }, signal);
  await mail(config, school, stored, readsCanvas ? digestWeek(stored, Date.now()) : null, signal);
  if (!readsCanvas && !stored.generation && isUrgent(held)) await withdrawUnscorable(school, held);
  const sync: SyncStatus =
    readsCanvas || held.sync.error === null ? IDLE : { ...held.sync, state: 'failed' };
  return { done: true, sync, crashes: [], nextAt: nextVisit(stored, Date.now()) };
}

/**
 * An erasure or a switch never waits for Canvas, nor does any edit while Canvas is hanging. True if
 * this published, which a run can do only once.
 */
async function rescoredFirst(
  job: CourseJob,
  readsCanvas: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const { school, held } = job;
  if (!isSetAside(held)) {
    if (!readsCanvas || !(isUrgent(held) || (hasEdits(held) && (await isHanging(school)))))
      return false;
    if (held.generation && (await refresh(job, signal)).generation) return true;
  }
  if (!isUrgent(held)) return false;
  await withdrawUnscorable(school, held);
  return held.generation !== null;
}

async function isHanging({ id }: School): Promise<boolean> {
  return (await listSilentCourses()).some(({ schoolId }) => schoolId === id);
}

async function refresh(job: CourseJob, signal: AbortSignal): Promise<StoredCourse> {
  const { held, work } = job;
  const stopTimer = jobSeconds.startTimer({ work, outcome: 'failed' });
  const { generation, scored } = await withinDeadline(signal, (limited) =>
    runInProcess<typeof refreshCourse>(REFRESH, 'refreshCourse', [job], {
      signal: limited,
      savesMemory: (held.generation?.students ?? Infinity) > HUGE_COURSE_STUDENTS,
    }),
  ).catch((error: unknown) => {
    stopTimer();
    throw error;
  });
  const outcome = generation ? 'published' : 'superseded';
  const seconds = stopTimer({ outcome });
  log.info({ course: held.key, work, outcome, scored, seconds }, 'job ended');
  const stored = { ...held, generation };
  await loadAhead(stored);
  return stored;
}

/** It is asked to stop, not killed: a letter that is cut off can be neither confirmed nor resent. */
async function mail(
  config: Config,
  school: School,
  stored: StoredCourse,
  week: string | null,
  signal: AbortSignal,
): Promise<void> {
  const { staffDigest, studentDigest } = stored.settings;
  const hasDigest = week !== null && (staffDigest || studentDigest);
  if (!hasDigest && !isPurgeNoticeDue(config, stored, Date.now())) return;
  const retryAt = await runStoppably<typeof sendMail>(
    MAIL,
    'sendMail',
    [config, school, stored, week],
    signal,
  );
  // After a reading of Canvas, which shows that it is back without risking a letter.
  if (retryAt !== null) await requestWork(stored.key, 'active', { at: retryAt });
}
