import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';

const SYNC_AFTER_END = 14 * DAY;
/** For a course whose end is not known. */
const SYNC_AFTER_USE = 60 * DAY;
export const PURGE_NOTICE = 14 * DAY;

/** The end of term, or the day of connecting if that came later. */
export function finishedAt({ generation, connection }: StoredCourse): Time {
  return Math.max(generation?.endAt ?? Infinity, connection?.since ?? 0);
}

/** When anyone last opened Kith in the course, or posted in it. */
function usedAt({ launchAt, generation }: StoredCourse): Time {
  return Math.max(launchAt, generation?.postedAt ?? 0);
}

export function isSyncing(stored: StoredCourse, now: Time): boolean {
  const endAt = finishedAt(stored);
  const stopAt = endAt === Infinity ? usedAt(stored) + SYNC_AFTER_USE : endAt + SYNC_AFTER_END;
  return stored.connection?.dead === false && now < stopAt;
}

/** When the course's data is due to go. The purge also waits until staff have had their notice. */
export function keptUntil(stored: StoredCourse, retentionDays: number): Time {
  return Math.min(finishedAt(stored), usedAt(stored)) + retentionDays * DAY;
}

/**
 * The purge that staff are to know of, and since when. They hear of it two weeks before it, and
 * first two weeks before the course ends, after which Canvas may neither let them in nor reach them.
 */
export function comingPurge(
  stored: StoredCourse,
  retentionDays: number,
  now: Time,
): { at: Time; noticeFrom: Time } | null {
  const { purgeAt } = stored;
  if (purgeAt !== null) return { at: purgeAt, noticeFrom: purgeAt - PURGE_NOTICE };
  const noticeFrom = finishedAt(stored) - PURGE_NOTICE;
  const at = Math.max(keptUntil(stored, retentionDays), now + PURGE_NOTICE);
  return now < noticeFrom ? null : { at, noticeFrom };
}
