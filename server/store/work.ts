import { DAY, MINUTE, SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { Courses } from './courses.ts';
import type { Generation, StoredCourse, SyncStatus } from './courses.ts';

// The course's own document is its place in the queue and its lock. Each claim starts a new epoch,
// and every write of a job names its epoch, so a job that has lost its lease changes nothing.

/** Each kind of work includes those before it. */
export const WORK_LEVELS = ['none', 'rescore', 'active', 'routine', 'full'] as const;
export type Work = (typeof WORK_LEVELS)[number];

export const LEASE = 30 * SECOND;
/** Launches refresh the active topics at most this often. */
const REST = 3 * MINUTE;
const LARGE_COURSE_STUDENTS = 500;

export type Lane = 'small' | 'large';

/** Asks for work soon. Requests made while a job waits merge into it. */
export async function requestWork(key: string, work: Exclude<Work, 'none'>): Promise<void> {
  const level = WORK_LEVELS.indexOf(work);
  const now = Date.now();
  const byLaunch = work === 'active';
  await Courses.updateOne(
    { key, ...(byLaunch && { 'connection.dead': false, 'work.wanted': { $lt: level } }) },
    [
      {
        $set: {
          'work.wanted': { $max: ['$work.wanted', level] },
          ...(work === 'rescore' && { 'work.edits': { $sum: ['$work.edits', 1] } }),
          'work.dueAt': {
            $min: ['$work.dueAt', byLaunch ? { $max: [now, '$work.restedAt'] } : now],
          },
        },
      },
    ],
    { updatePipeline: true },
  );
}

/** Locks the lane's longest-waiting course, or one whose worker has died. */
export function claimCourse(lane: Lane): Promise<StoredCourse | null> {
  const now = Date.now();
  const large = { $gt: LARGE_COURSE_STUDENTS };
  return Courses.findOneAndUpdate(
    {
      'generation.students': lane === 'large' ? large : { $not: large },
      $or: [
        { 'work.leaseUntil': null, 'work.dueAt': { $lte: now } },
        { 'work.leaseUntil': { $lte: now } },
      ],
    },
    [
      {
        $set: {
          'work.taken': { $max: ['$work.taken', '$work.wanted'] },
          'work.wanted': 0,
          'work.dueAt': now + DAY,
          'work.restedAt': now + REST,
          'work.leaseUntil': now + LEASE,
          'work.epoch': { $add: ['$work.epoch', 1] },
        },
      },
    ],
    { updatePipeline: true, sort: { 'work.dueAt': 1 }, returnDocument: 'after' },
  ).lean();
}

/** Takes the lock from whoever holds it, for an erasure that must not wait or be overwritten. */
export function seizeCourse(key: string): Promise<StoredCourse | null> {
  return Courses.findOneAndUpdate(
    { key },
    { 'work.leaseUntil': Date.now() + LEASE, $inc: { 'work.epoch': 1 } },
    { returnDocument: 'after' },
  ).lean();
}

/** Ends the running jobs of a course or a school, unpublished. Workers start them again. */
export async function abandonJobs(of: { key: string } | { schoolId: string }): Promise<void> {
  await Courses.updateMany(
    { ...of, 'work.leaseUntil': { $ne: null } },
    { 'work.leaseUntil': 0, $inc: { 'work.epoch': 1 } },
  );
}

/** False when the lease has passed to another job. */
async function updateHeld({ key, work }: StoredCourse, update: object): Promise<boolean> {
  const held = { key, 'work.epoch': work.epoch, 'work.leaseUntil': { $ne: null } };
  return (await Courses.updateOne(held, update)).matchedCount === 1;
}

export function renewLease(held: StoredCourse): Promise<boolean> {
  return updateHeld(held, { 'work.leaseUntil': Date.now() + LEASE });
}

export function reportProgress(
  held: StoredCourse,
  progress: number,
  step: string,
): Promise<boolean> {
  return updateHeld(held, {
    'sync.state': 'running',
    'sync.progress': progress,
    'sync.step': step,
  });
}

export function setGeneration(held: StoredCourse, generation: Generation): Promise<boolean> {
  return updateHeld(held, { generation });
}

/** Unlocks the course. Work that was not `done` stays taken, and is tried again at `dueAt`. */
export function releaseCourse(
  held: StoredCourse,
  { done, dueAt, sync }: { done: boolean; dueAt: Time; sync: SyncStatus },
): Promise<boolean> {
  return updateHeld(held, {
    $set: { sync, 'work.leaseUntil': null, ...(done && { 'work.taken': 0 }) },
    $min: { 'work.dueAt': dueAt },
  });
}
