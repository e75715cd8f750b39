import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import { MINUTE, SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listUnfinishedErasures, listWaitingJobs } from '../../store/jobs.ts';
import { isSetAside } from '../../store/work.ts';
import { isAnyWorkerAlive } from '../../store/workers.ts';
import type { Config } from '../../system/config.ts';
import { digestNotice } from '../messages/digest-notice.ts';
import { loadName } from '../published/load.ts';
import { isErasureOf } from '../records/erase.ts';
import { comingPurge, finishedAt, isSyncing } from '../records/lifetime.ts';

/** A slow reply takes less. */
const HANGING_AFTER = 15 * SECOND;
const LONG_WAIT = 15 * MINUTE;
const RECONNECT = 'Needs reconnecting';

export interface SyncHealth {
  label: string;
  /** Someone has to do something. */
  isFault: boolean;
  cause: string | null;
}

export interface QueueState {
  hasWorker: boolean;
  /** Since when the course's job has been due and not taken. */
  waitingSince: Time | null;
  isBeingErased: boolean;
}

export interface CourseHealth extends StoredCourse {
  health: SyncHealth;
  /** What else the admin should know: whom to ask, and of its purge and its digests. */
  notes: string[];
  needsAttention: boolean;
  isSetAside: boolean;
}

const fine = (label: string): SyncHealth => ({ label, isFault: false, cause: null });
const fault = (label: string, cause: string | null): SyncHealth => ({
  label,
  isFault: true,
  cause,
});

function lasting(since: Time, now: Time): string {
  const minutes = Math.floor((now - since) / MINUTE);
  return minutes < 2 ? `${Math.round((now - since) / SECOND)} seconds` : `${minutes} minutes`;
}

export function syncHealth(stored: StoredCourse, queue: QueueState, now: Time): SyncHealth {
  const { connection, generation, sync, work } = stored;
  if (queue.isBeingErased) return fine('Being erased');
  if (!connection) return fine('Not connected');
  if (isSetAside(stored)) return fault('Set aside', sync.error);
  // A token that dies with the term's end is no fault.
  if (!isSyncing({ ...stored, connection: { ...connection, dead: false } }, now))
    return fine(finishedAt(stored) <= now ? 'Ended' : 'Unused');
  if (connection.dead) return fault(RECONNECT, sync.error);
  if (!queue.hasWorker && (work.running || queue.waitingSince !== null))
    return fault('No worker', 'Its sync is due, and no worker is running.');
  if (work.silentSince && now - work.silentSince >= HANGING_AFTER)
    return fault('Canvas is hanging', `No answer for ${lasting(work.silentSince, now)}.`);
  if (sync.error !== null) return fault('Failing', sync.error);
  if (connection.lacksScopes)
    return fault(RECONNECT, 'Its token lacks a scope that Kith now needs.');
  if (work.running) return fine('Syncing');
  if (queue.waitingSince !== null) {
    const isFault = now - queue.waitingSince >= LONG_WAIT;
    const cause = `Due for ${lasting(queue.waitingSince, now)}, behind other courses.`;
    return { label: 'Waiting', isFault, cause: isFault ? `${cause} Add a worker.` : cause };
  }
  if (!generation) return fine('Waiting');
  return now - generation.syncedAt > AUDIENCE_LIFETIME
    ? fault('Behind', 'It has not been read for three hours.')
    : fine('Up to date');
}

/** Those that need attention come first. `day` words a date. */
export async function schoolHealth(
  config: Config,
  schoolId: string,
  now: Time,
  day: (at: Time) => string,
): Promise<{ hasWorker: boolean; courses: CourseHealth[] }> {
  const [hasWorker, all, waiting, erasures] = await Promise.all([
    isAnyWorkerAlive(),
    listCourses(schoolId),
    listWaitingJobs(now),
    listUnfinishedErasures(schoolId),
  ]);
  const dueAt = new Map(waiting.map((job) => [job.courseKey, job.dueAt]));
  const courses = all.map((stored): CourseHealth => {
    const waitingSince = dueAt.get(stored.key) ?? null;
    const isBeingErased = erasures.some(isErasureOf(stored.key));
    const health = syncHealth(stored, { hasWorker, waitingSince, isBeingErased }, now);
    const notes = [purgeNote(config, stored, now, day), digestNotice(stored, now)].flatMap(
      (note) => note ?? [],
    );
    return {
      ...stored,
      health,
      notes: notes.map(({ text }) => text),
      needsAttention: [health, ...notes].some(({ isFault }) => isFault),
      isSetAside: isSetAside(stored),
    };
  });
  for (const course of courses.filter(({ health }) => health.label === RECONNECT))
    course.notes.unshift(await whomToAsk(course));
  courses.sort((a, b) => Number(b.needsAttention) - Number(a.needsAttention));
  return { hasWorker, courses };
}

async function whomToAsk(stored: StoredCourse): Promise<string> {
  const userId = stored.connection?.userId ?? '';
  const name = await loadName(stored, userId);
  const who = name ? `${name} (user ${userId})` : `user ${userId}`;
  return `Ask ${who}, who connected it, or another of its teachers to reconnect in Class Connections.`;
}

function purgeNote(
  { retentionDays }: Config,
  stored: StoredCourse,
  now: Time,
  day: (at: Time) => string,
): { text: string; isFault: boolean } | null {
  const purge = comingPurge(stored, retentionDays, now);
  if (!purge) return null;
  const { toldAt = null, failure = null } = stored.purgeNotice ?? {};
  const sentences = [
    `To be purged on ${day(purge.at)}.`,
    toldAt !== null && `Its teacher was told on ${day(toldAt)}.`,
    failure !== null &&
      `Kith could not ${toldAt === null ? 'tell its teacher' : 'remind them'}: ${failure}`,
  ];
  const isUntold = failure !== null && toldAt === null;
  return {
    text: sentences.filter(Boolean).join(' '),
    isFault: isUntold && stored.purgeAt !== null,
  };
}
