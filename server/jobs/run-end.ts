// How a run of a course's job ends, when it does not end well.
import { isSyncing } from '../actions/records/lifetime.ts';
import { DAY, MINUTE } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { findCourse, IDLE } from '../store/courses.ts';
import type { Crash, StoredCourse } from '../store/courses.ts';
import { isSetAside, isUrgent, MOST_CRASHES } from '../store/work.ts';
import type { RunOutcome } from '../store/work.ts';
import { log } from '../system/log.ts';
import { UserError } from '../system/user-error.ts';
import { ProcessDied } from './processes.ts';

const DEADLINE_MINUTES = 30;
const UNEXPECTED =
  'Kith met an unexpected error. It will try again; if this lasts, tell your Canvas admin.';

const CRASHES: Record<Crash, string> = {
  process: 'The process that was reading this course died, most likely for lack of memory.',
  worker: 'The server died while it was reading this course, perhaps for lack of memory.',
  deadline: `Reading this course took over ${DEADLINE_MINUTES} minutes.`,
};

export interface RunEnd extends RunOutcome {
  /** When the job is next due. Null to back off. */
  nextAt: Time | null;
}

export class DeadlinePassed extends Error {
  override name = 'DeadlinePassed';
}

export async function withinDeadline<T>(
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = AbortSignal.timeout(DEADLINE_MINUTES * MINUTE);
  return work(AbortSignal.any([signal, deadline])).catch((error: unknown) => {
    throw deadline.aborted ? new DeadlinePassed(CRASHES.deadline) : error;
  });
}

export function handedBack({ sync }: StoredCourse): RunEnd {
  return { done: false, sync: { ...sync, state: 'waiting' }, goesOn: true, nextAt: Date.now() };
}

export function setAside(held: StoredCourse, crashes: Crash[]): RunEnd {
  const cause = CRASHES[crashes.at(-1) ?? 'process'];
  const error = `${cause} After ${MOST_CRASHES} tries, Kith has set the course aside.`;
  // A switch may have been waiting for the run that crashed.
  const goesOn = !isSetAside(held) && isUrgent(held);
  const nextAt = Date.now() + DAY;
  return { done: true, sync: { ...IDLE, state: 'failed', error }, crashes, goesOn, nextAt };
}

export async function failed(held: StoredCourse, error: unknown): Promise<RunEnd> {
  log.warn({ course: held.key, err: error }, 'job failed');
  const backOff = (cause: string): RunEnd => ({
    done: false,
    sync: { ...IDLE, state: 'failed', error: cause },
    nextAt: null,
  });
  // "Sync now" on a course that has stopped syncing is not tried for ever.
  if (error instanceof UserError)
    return { ...backOff(error.message), done: !isSyncing(held, Date.now()) };
  if (!(error instanceof ProcessDied || error instanceof DeadlinePassed))
    return backOff(UNEXPECTED);

  const crash = error instanceof ProcessDied ? 'process' : 'deadline';
  // Time that was spent waiting for Canvas is not the course's doing.
  if (crash === 'deadline' && (await findCourse(held.key))?.work.silentSince)
    return backOff('Canvas stopped answering. Kith will try again.');
  const crashes: Crash[] = [...held.work.crashes, crash];
  return crashes.length >= MOST_CRASHES
    ? setAside(held, crashes)
    : { ...backOff(`${CRASHES[crash]} Kith will try again.`), crashes };
}
