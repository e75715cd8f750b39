import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';

/** A launch's refresh may have to wait this long for the last one's rest to end. */
const SOON = 5 * MINUTE;

/** Whether a job is running or will soon start, so that an open page should expect news. */
export function isUpdating({ connection, work }: StoredCourse, now: Time): boolean {
  if (!connection || connection.dead) return false;
  return work.running || (work.dueAt !== null && work.dueAt - now < SOON);
}
