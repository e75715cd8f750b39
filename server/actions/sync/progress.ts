import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { WORK_LEVELS } from '../../store/work.ts';

/** A launch's refresh may have to wait this long for the last one's rest to end. */
const SOON = 5 * MINUTE;

/** Whether a job is running or will soon start, so that an open page should expect news. */
export function isUpdating({ connection, work }: StoredCourse, now: Time): boolean {
  if (!connection || connection.dead) return false;
  return work.running || (work.dueAt !== null && work.dueAt - now < SOON);
}

/** Where the reading of Canvas stands. A job that only scores again does not count. */
export function readingState(
  { connection, sync, work }: StoredCourse,
  now: Time,
): 'waiting' | 'reading' | 'failed' | 'idle' {
  if (!connection) return 'idle';
  if (connection.dead) return 'failed';
  const readsCanvas = (level: number): boolean => level > WORK_LEVELS.indexOf('rescore');
  if (work.running && (sync.state === 'running' || readsCanvas(work.taken))) return 'reading';
  const isDue = readsCanvas(work.wanted) && (work.dueAt ?? Infinity) <= now;
  if (isDue || sync.state === 'waiting') return 'waiting';
  return sync.error === null ? 'idle' : 'failed';
}
