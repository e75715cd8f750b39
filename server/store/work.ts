import { MINUTE } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { Courses, findCourse } from './courses.ts';
import type { Crash, Generation, StoredCourse, SyncStatus } from './courses.ts';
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

/** A course whose runs crash this often is set aside, until someone asks for a full sync. */
export const MOST_CRASHES = 3;

interface WorkOptions {
  batched?: boolean;
  /** A rescore for a note or a dismissal, which bears only on goals and cards. */
  cardsOnly?: boolean;
  /** A rescore that goes before any reading of Canvas. */
  urgent?: boolean;
  /** When it should start, if not as soon as may be. */
  at?: Time;
}

/** Asks for work soon. Requests made while a job waits merge into it. Gives the course as it then is. */
export async function requestWork(
  key: string,
  work: Exclude<Work, 'none'>,
  { batched = false, cardsOnly = false, urgent = false, at }: WorkOptions = {},
): Promise<StoredCourse | null> {
  const level = WORK_LEVELS.indexOf(work);
  const now = Date.now();
  const byLaunch = work === 'active' && at === undefined;
  const dueAt = at ?? (byLaunch ? { $max: [now, '$work.restedAt'] } : now + (batched ? BATCH : 0));
  const edits = { $add: ['$work.edits', 1] };
  const unasked = [{ 'work.wanted': { $lt: level } }, { $expr: { $gt: ['$work.dueAt', dueAt] } }];
  const stored = await Courses.findOneAndUpdate(
    { key, ...(byLaunch && { 'connection.dead': false, $or: unasked }) },
    [
      {
        $set: {
          'work.wanted': { $max: ['$work.wanted', level] },
          'work.dueAt': { $min: ['$work.dueAt', dueAt] },
          ...(work === 'rescore' && { 'work.edits': edits }),
          ...(work === 'rescore' && !cardsOnly && { 'work.classEdits': edits }),
          ...(urgent && { 'work.urgentEdits': edits }),
          ...(work === 'full' && {
            'sync.state': 'waiting',
            'work.crashes': { $slice: ['$work.crashes', 1 - MOST_CRASHES] },
          }),
        },
      },
    ],
    { updatePipeline: true, returnDocument: 'after' },
  ).lean();
  if (!stored) return findCourse(key);
  await wakeJob(stored, stored.work.dueAt);
  return stored;
}

/** Whether a launch's request would add nothing. A digest's retry may have asked for hours ahead. */
export function isRefreshAsked({ work }: StoredCourse, now: Time): boolean {
  const isSoon = (work.dueAt ?? Infinity) <= Math.max(now, work.restedAt);
  return isSoon && work.wanted >= WORK_LEVELS.indexOf('active');
}

export function isSetAside({ work }: StoredCourse): boolean {
  return work.crashes.length >= MOST_CRASHES;
}

/** Whether the published results lack something that has been entered. */
export function hasEdits({ work, generation }: StoredCourse): boolean {
  return work.edits !== (generation?.edits ?? work.edits);
}

/** Whether they lack an erasure or a switch. */
export function isUrgent({ work, generation }: StoredCourse): boolean {
  return (generation?.edits ?? 0) < work.urgentEdits;
}

/** Whether a job is running or due, or has yet to take in something that was entered. */
export async function hasWork(key: string): Promise<boolean> {
  const stored = await findCourse(key);
  if (!stored) return false;
  const { running, dueAt } = stored.work;
  return running || (dueAt !== null && (dueAt <= Date.now() || hasEdits(stored)));
}

/** A time, so that it passes even the epochs that a restore brought from after this row's copy. */
function newEpoch(): object {
  const epoch = { $max: [{ $add: ['$work.epoch', 1] }, Date.now()] };
  return { 'work.epoch': epoch, 'work.silentSince': null };
}

function startEpoch(key: string, changes: object): Promise<StoredCourse | null> {
  return Courses.findOneAndUpdate({ key }, [{ $set: { ...newEpoch(), ...changes } }], {
    updatePipeline: true,
    returnDocument: 'after',
  }).lean();
}

/** Begins a run of the course's job, with all that has been asked for. Null for an erased course. */
export function claimCourse(key: string): Promise<StoredCourse | null> {
  const isRescore = { $eq: ['$work.wanted', WORK_LEVELS.indexOf('rescore')] };
  // A run that never released the course lost its worker.
  const lapses = { $cond: ['$work.running', ['worker' satisfies Crash], []] };
  return startEpoch(key, {
    'work.crashes': { $concatArrays: ['$work.crashes', lapses] },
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
    [{ $set: { ...newEpoch(), 'work.running': false, 'work.dueAt': Date.now() } }],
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

export function reportSilence(held: StoredCourse, since: Time | null): Promise<boolean> {
  return updateHeld(held, { 'work.silentSince': since });
}

/** The courses whose running job is waiting for Canvas in vain. */
export function listSilentCourses(): Promise<StoredCourse[]> {
  return Courses.find({ 'work.silentSince': { $gt: 0 } }).lean();
}

/** Of these schools' courses, those with a rescore due. */
export function listKeysToRescore(schoolIds: string[]): Promise<string[]> {
  return Courses.distinct('key', {
    schoolId: { $in: schoolIds },
    'work.dueAt': { $lte: Date.now() },
    generation: { $ne: null },
    $expr: { $ne: ['$work.edits', '$generation.edits'] },
  });
}

export function setGeneration(held: StoredCourse, generation: Generation | null): Promise<boolean> {
  return updateHeld(held, { generation });
}

export interface RunOutcome {
  /** False leaves the work for the next run. */
  done: boolean;
  sync: SyncStatus;
  /** Unchanged if not given. */
  crashes?: Crash[];
  /** The next run is to follow at once. */
  goesOn?: boolean;
}

export function releaseCourse(
  held: StoredCourse,
  { done, sync, crashes, goesOn }: RunOutcome,
): Promise<boolean> {
  return updateHeld(held, {
    sync,
    'work.running': false,
    'work.silentSince': null,
    ...(done && { 'work.taken': 0 }),
    ...(goesOn && { 'work.dueAt': Date.now() }),
    ...(crashes && { 'work.crashes': crashes }),
  });
}

/** After a restore that lacks some of a generation. Pages wait, and nothing is deleted. */
export async function requestRebuild(key: string, epoch: Time): Promise<void> {
  const { modifiedCount } = await Courses.updateOne(
    { key, 'generation.epoch': epoch },
    { 'generation.scoredAt': null },
  );
  if (modifiedCount > 0) await requestWork(key, 'full');
}
