import type { Time } from '../../course/time.ts';
import { updateNotices } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listUnfinishedErasures, queueErasure } from '../../store/jobs.ts';
import type { Config } from '../../system/config.ts';
import { purgedCourses } from '../../system/metrics.ts';
import { courseErasure, isErasureOf } from './erase.ts';
import { keptUntil, PURGE_NOTICE } from './lifetime.ts';

/**
 * Sets the purge date two weeks ahead, and queues the purge only once those have passed. Gives the
 * course as it then is, or null if it is to go.
 */
export async function applyRetention(
  config: Config,
  stored: StoredCourse,
  now: Time,
): Promise<StoredCourse | null> {
  const isNear = now >= keptUntil(stored, config.retentionDays) - PURGE_NOTICE;
  const purgeAt = isNear ? (stored.purgeAt ?? now + PURGE_NOTICE) : null;
  if (purgeAt !== stored.purgeAt) await updateNotices(stored.key, { purgeAt });
  if (purgeAt === null || now < purgeAt) return { ...stored, purgeAt };

  if (!(await listUnfinishedErasures(stored.schoolId)).some(isErasureOf(stored.key))) {
    await queueErasure(courseErasure(stored, null));
    purgedCourses.inc();
  }
  return null;
}
