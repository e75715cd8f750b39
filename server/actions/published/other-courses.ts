import type { Unfinished } from '../../analysis/workload.ts';
import { indexById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { listCoursesTaughtBy } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { listDonePostIds } from '../../store/entered/queue.ts';
import { findWorkload } from '../../store/rebuildable/workloads.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import { isSetAside } from '../../store/work.ts';
import { loadUnflaggedIds } from '../follow-ups/flagged.ts';
import { notSetAside } from '../follow-ups/rules.ts';
import { isSyncing } from '../records/lifetime.ts';

/** No launch vouches for the reader in another course, so only a recent roster can. */
const ROSTER_LIFETIME = DAY;

/** What This week would show there, as counts. */
export interface OtherCourse {
  stored: StoredCourse;
  unfinished: Unfinished | undefined;
  needAttention: number;
  waiting: number;
}

/** The other courses in which a staff member teaches. None for someone who only acts as them. */
export async function loadOtherCourses(
  school: School,
  { userId, courseKey, realUserId }: Session,
  now: Time,
): Promise<OtherCourse[]> {
  if (realUserId !== null) return [];
  const others = (await listCoursesTaughtBy(school.id, userId)).filter(
    (stored) =>
      stored.key !== courseKey &&
      isSyncing(stored, now) &&
      !isSetAside(stored) &&
      now - (stored.generation?.routineAt ?? 0) <= ROSTER_LIFETIME,
  );
  const counted = await Promise.all(others.map((stored) => count(school, stored, userId, now)));
  return counted.filter((course) => course !== null);
}

async function count(
  school: School,
  stored: StoredCourse,
  userId: Id,
  now: Time,
): Promise<OtherCourse | null> {
  const workload = await findWorkload(stored, userId);
  if (!workload) return null;
  const { unfinished, flagged, waiting, calendar } = workload;
  const stands = ({ until }: { until: Time | null }): boolean => now < (until ?? Infinity);
  const flaggedIds = flagged.map(({ id }) => id);
  const [unflaggedIds, followUps, doneIds] = await Promise.all([
    loadUnflaggedIds(school, stored),
    listFollowUps(stored.key, flaggedIds),
    listDonePostIds(stored.key),
  ]);
  const results = { overall: { calendar }, summaries: indexById(flagged) };
  const openIds = notSetAside(results, flaggedIds, followUps, now);
  const threadIds = waiting.filter(stands).flatMap((some) => some.threadIds);
  return {
    stored,
    unfinished: unfinished.find(stands),
    needAttention: openIds.filter((id) => !unflaggedIds.has(id)).length,
    waiting: threadIds.filter((id) => !doneIds.has(id)).length,
  };
}
