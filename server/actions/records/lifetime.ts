import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';

const SYNC_AFTER_END = 14 * DAY;
const SYNC_AFTER_LAUNCH = 60 * DAY;
export const PURGE_NOTICE = 14 * DAY;

/** The end of term, or the day of connecting if that came later. */
function finishedAt({ generation, connection }: StoredCourse): Time {
  return Math.max(generation?.endAt ?? Infinity, connection?.since ?? 0);
}

export function isSyncing(stored: StoredCourse, now: Time): boolean {
  const stopAt = Math.min(
    finishedAt(stored) + SYNC_AFTER_END,
    stored.staffLaunchAt + SYNC_AFTER_LAUNCH,
  );
  return stored.connection?.dead === false && now < stopAt;
}

/** When the course's data is due to go. The purge also waits until staff have had their notice. */
export function keptUntil(stored: StoredCourse, retentionDays: number): Time {
  return Math.min(finishedAt(stored), stored.staffLaunchAt) + retentionDays * DAY;
}
