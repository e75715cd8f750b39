import { MINUTE } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { Courses, findCourse } from './courses.ts';
import type { Generation, StoredCourse, SyncStatus } from './courses.ts';
import { wakeJob } from './jobs.ts';

// Agenda decides when a course's job runs, and where. The course holds what has been asked of that
// job, and an epoch: each run starts a new one, and a run whose epoch has passed publishes nothing.

/** Each kind of work includes those before it. */
export const WORK_LEVELS = ['none', 'rescore', 'active', 'routine', 'full'] as const;
export type Work = (typeof WORK_LEVELS)[number];

/** Launches refresh the active topics at most this often. */
const REST = 3 * MINUTE;
/** What students enter within this time shares one class-wide rescore. */
const BATCH = MINUTE;

/** Asks for work soon. Requests made while a job waits merge into it. Gives the course as it then is. */
export async function requestWork(
  key: string,
  work: Exclude<Work, 'none'>,
  { batched = false } = {},
): Promise<StoredCourse | null> {
  const level = WORK_LEVELS.indexOf(work);
  const now = Date.now();
  const byLaunch = work === 'active';
  const dueAt = byLaunch ? { $max: [now, '$work.restedAt'] } : now + (batched ? BATCH : 0);
  const stored = await Courses.findOneAndUpdate(
    { key, ...(byLaunch && { 'connection.dead': false, 'work.wanted': { $lt: level } }) },
    [
      {
        $set: {
          'work.wanted': { $max: ['$work.wanted', level] },
          'work.dueAt': { $min: ['$work.dueAt', dueAt] },
          ...(work === 'rescore' && { 'work.edits': { $add: ['$work.edits', 1] } }),
          ...(work === 'full' && { 'sync.state': 'waiting' }),
        },
      },
    ],
    { updatePipeline: true, returnDocument: 'after' },
  ).lean();
  if (!stored) return findCourse(key);
  await wakeJob(stored, stored.work.dueAt);
  return stored;
}

/** Whether a job is running or due, or has yet to take in something that was entered. */
export async function hasWork(key: string): Promise<boolean> {
  const stored = await findCourse(key);
  if (!stored) return false;
  const { running, dueAt, edits } = stored.work;
  const hasEdits = edits !== (stored.generation?.edits ?? edits);
  return running || (dueAt !== null && (dueAt <= Date.now() || hasEdits));
}

/** A time, so that it passes even the epochs that a restore brought from after this row's copy. */
function nextEpoch(): object {
  return { $max: [{ $add: ['$work.epoch', 1] }, Date.now()] };
}

function startEpoch(key: string, changes: object): Promise<StoredCourse | null> {
  return Courses.findOneAndUpdate({ key }, [{ $set: { 'work.epoch': nextEpoch(), ...changes } }], {
    updatePipeline: true,
    returnDocument: 'after',
  }).lean();
}

/** Begins a run of the course's job, with all that has been asked for. Null for an erased course. */
export function claimCourse(key: string): Promise<StoredCourse | null> {
  const isRescore = { $eq: ['$work.wanted', WORK_LEVELS.indexOf('rescore')] };
  return startEpoch(key, {
    'work.running': true,
    'work.taken': { $max: ['$work.taken', '$work.wanted'] },
    'work.wanted': 0,
    'work.dueAt': null,
    'work.restedAt': { $cond: [isRescore, '$work.restedAt', Date.now() + REST] },
  });
}

/** Takes the course from any job that has it, for an erasure that must not wait or be overwritten. */
export function seizeCourse(key: string): Promise<StoredCourse | null> {
  return startEpoch(key, { 'work.running': false });
}

/** Ends the running jobs of a course or a school, unpublished. Workers start them again. */
export async function abandonJobs(of: { key: string } | { schoolId: string }): Promise<void> {
  await Courses.updateMany(
    { ...of, 'work.running': true },
    [{ $set: { 'work.epoch': nextEpoch(), 'work.running': false, 'work.dueAt': Date.now() } }],
    { updatePipeline: true },
  );
}

/** False when the course has passed to another job. */
async function updateHeld({ key, work }: StoredCourse, update: object): Promise<boolean> {
  return (await Courses.updateOne({ key, 'work.epoch': work.epoch }, update)).matchedCount === 1;
}

export async function isHeld({ key, work }: StoredCourse): Promise<boolean> {
  return (await Courses.exists({ key, 'work.epoch': work.epoch })) !== null;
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

export function setGeneration(held: StoredCourse, generation: Generation | null): Promise<boolean> {
  return updateHeld(held, { generation });
}

/** Ends a run. Work that was not `done` stays taken, for the next one. */
export function releaseCourse(
  held: StoredCourse,
  { done, sync }: { done: boolean; sync: SyncStatus },
): Promise<boolean> {
  return updateHeld(held, { sync, 'work.running': false, ...(done && { 'work.taken': 0 }) });
}

/** After a restore that lacks some of a generation. Pages wait, and nothing is deleted. */
export async function requestRebuild(key: string, epoch: Time): Promise<void> {
  const { modifiedCount } = await Courses.updateOne(
    { key, 'generation.epoch': epoch },
    { 'generation.scoredAt': null },
  );
  if (modifiedCount > 0) await requestWork(key, 'full');
}
