import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import mongoose from 'mongoose';
import type { Merge } from '../course/merges.ts';
import type { Id } from '../course/record.ts';
import { DEFAULT_SETTINGS } from '../course/settings.ts';
import type { CourseSettings, OwnRequirement } from '../course/settings.ts';
import { DAY, HOUR } from '../course/time.ts';
import type { Span, Time } from '../course/time.ts';
import { batched } from './batched.ts';
import { boolean, listOf, number, optional, record, schemaOf, text, texts } from './fields.ts';
import type { Field, Fields } from './fields.ts';
import type { Grantor } from './grants.ts';
import { deleteJob, listScheduledKeys, wakeJob } from './jobs.ts';

/** What the last successful job published. */
export interface Generation {
  /** The job that published it, by which its documents are found. */
  epoch: number;
  /** When the last reading of Canvas began: the "as of" time on pages. */
  syncedAt: Time;
  /** When anything that a page shows was last published. A sync that finds nothing new keeps it. */
  changedAt: Time;
  routineAt: Time;
  fullAt: Time;
  /** The results' as-of time. Null while there are facts, but nothing to show. */
  scoredAt: Time | null;
  /** When the results go out of date, even if nothing happens in the course. */
  scoreBy: Time;
  /** The course's `work.edits` when the job began. */
  edits: number;
  students: number;
  /** When anyone last posted. */
  postedAt?: Time;
  endAt: Time | null;
  timeZone: string;
  /** The key of the workload that each teacher and TA has. Absent while there are no results. */
  workloads?: { key: string; staffIds: Id[] }[];
  /** Absent too for a class that is too small to have any. */
  figures?: CourseFigures;
}

/** How a course is doing, for the admin. A part is null if it is unknown, or about too few. */
export interface CourseFigures {
  /** The term's start. All but `week` run from then to the results' as-of time. */
  from: Time;
  /** The latest finished week of class, and how many students had an exchange in it. */
  week: (Span & { connected: number }) | null;
  /** The first posts and topics of students, and how many of them are answered. */
  posts: { count: number; answered: number } | null;
  /** The students who have had a flag, and those of them whom staff have followed up. */
  flags: { flagged: number; followedUp: number } | null;
}

/** A term or an account in Canvas. Its name is empty if the API key allows no include parameters. */
export interface Category {
  id: Id;
  name: string;
}

export interface SyncStatus {
  state: 'idle' | 'waiting' | 'running' | 'failed';
  /** From 0 to 1. */
  progress: number;
  /** What is being done, in words for a page. */
  step: string;
  /** Why the last attempt failed, in words for a page. Null once one succeeds. */
  error: string | null;
}

/** How a run ended without a word: its own process died, its worker did, or it overran. */
export type Crash = 'process' | 'worker' | 'deadline';

export interface StoredCourse {
  key: string;
  schoolId: string;
  /** The launch's context id. A course copy has a new one, and so starts empty. */
  contextId: string;
  canvasId: Id;
  name: string;
  /** Each is absent until a sync has read it. */
  term?: Category | null;
  account?: Category | null;
  /** Whose token syncs. A dead one needs "Reconnect", and one that lacks scopes asks for it. */
  connection: { userId: Id; dead: boolean; since: Time; lacksScopes?: boolean } | null;
  settings: CourseSettings;
  /** The school's switches as its job last met them: see `follow-switches.ts`. */
  switchesSeen?: string;
  generation: Generation | null;
  sync: SyncStatus;
  /** When anyone last opened Kith in the course, to within a day. */
  launchAt: Time;
  /** The staff who have launched. Their tokens are revoked with the last course that lists them. */
  staffIds: Id[];
  /** Set, at least two weeks ahead, once staff are to be told that the data will be purged. */
  purgeAt: Time | null;
  /** The last try at telling staff of the purge by message, and the last that worked. */
  purgeNotice: { triedAt: Time; failure: string | null; toldAt: Time | null } | null;
  /** The letters of the latest week's digests that are not known to have arrived. */
  digestFaults: { at: Time; unknown: number; unsent: number; why: string } | null;
  /** What is asked of the course's job: see `work.ts`. */
  work: {
    /** Indexes in `WORK_LEVELS`: what waits for a run, and what a run has begun but not finished. */
    wanted: number;
    taken: number;
    /** When what is wanted should start. */
    dueAt: Time | null;
    restedAt: Time;
    running: boolean;
    epoch: number;
    /** Counts the rescores asked for, which a request for more work would otherwise hide. */
    edits: number;
    /** `edits` as of the last one that must not wait for Canvas: an erasure, or a switch. */
    urgentEdits: number;
    /** `edits` as of the last one that was more than a student's note or dismissal. */
    classEdits?: number;
    /** Since the last run that finished its work. */
    crashes: Crash[];
    /** Since when the running job has waited for Canvas in vain. */
    silentSince: Time | null;
  };
}

export const IDLE: SyncStatus = { state: 'idle', progress: 0, step: '', error: null };

export const settingsField: Field<CourseSettings> = record({
  startAt: optional(number),
  endAt: optional(number),
  breaks: listOf(record({ from: number, to: number })),
  excludedTopicIds: texts,
  goalTopicIds: optional(texts),
  goalAssignmentIds: texts,
  grades: optional(record({ firstAssignmentId: text, secondAssignmentId: text })),
  requirementRule: optional(
    record({ firstPostDay: optional(number), replies: number, repliesDay: optional(number) }),
  ),
  ruleDeclined: boolean,
  ownRequirements: listOf(
    record({
      discussionId: text,
      required: boolean,
      firstPostDueAt: optional(number),
      replies: number,
      repliesDueAt: optional(number),
    }),
  ),
  listLength: number,
  suggestions: boolean,
  staffDigest: boolean,
  studentDigest: boolean,
});

const fields: Fields<StoredCourse> = {
  key: text,
  schoolId: text,
  contextId: text,
  canvasId: text,
  name: text,
  term: optional(record({ id: text, name: text })),
  account: optional(record({ id: text, name: text })),
  connection: optional(
    record({ userId: text, dead: boolean, since: number, lacksScopes: optional(boolean) }),
  ),
  settings: settingsField,
  switchesSeen: optional(text),
  generation: optional(
    record({
      epoch: number,
      syncedAt: number,
      changedAt: number,
      routineAt: number,
      fullAt: number,
      scoredAt: optional(number),
      scoreBy: number,
      edits: number,
      students: number,
      postedAt: optional(number),
      endAt: optional(number),
      timeZone: text,
      workloads: optional(listOf(record({ key: text, staffIds: texts }))),
      figures: optional(
        record({
          from: number,
          week: optional(record({ from: number, to: number, connected: number })),
          posts: optional(record({ count: number, answered: number })),
          flags: optional(record({ flagged: number, followedUp: number })),
        }),
      ),
    }),
  ),
  sync: record({ state: text, progress: number, step: text, error: optional(text) }),
  launchAt: number,
  staffIds: texts,
  purgeAt: optional(number),
  purgeNotice: optional(
    record({ triedAt: number, failure: optional(text), toldAt: optional(number) }),
  ),
  digestFaults: optional(record({ at: number, unknown: number, unsent: number, why: text })),
  work: record({
    wanted: number,
    taken: number,
    dueAt: optional(number),
    restedAt: number,
    running: boolean,
    epoch: number,
    edits: number,
    urgentEdits: number,
    classEdits: optional(number),
    crashes: texts,
    silentSince: optional(number),
  }),
};

const schema = schemaOf<StoredCourse>(fields)
  .index({ key: 1 }, { unique: true })
  .index({ 'work.silentSince': 1 })
  .index({ schoolId: 1, 'generation.workloads.staffIds': 1 })
  .index({ schoolId: 1, contextId: 1 }, { unique: true });

export const Courses = mongoose.model('courses', schema, 'courses');

export interface CourseLaunch extends Pick<
  StoredCourse,
  'schoolId' | 'contextId' | 'canvasId' | 'name'
> {
  /** Who launched, if they are staff. */
  staffId: Id | null;
}

const findByContext = batched((schoolId, contextIds: string[]): Promise<StoredCourse[]> =>
  Courses.find({ schoolId, contextId: { $in: contextIds } }).lean(),
);

/** Finds the launch's course, making it on its first launch. */
export async function noteLaunch({
  schoolId,
  contextId,
  canvasId,
  name,
  staffId,
}: CourseLaunch): Promise<StoredCourse> {
  // A class launches all at once, and a student's launch seldom has anything to write.
  const known =
    staffId === null &&
    (await findByContext(schoolId, [contextId])).find((each) => each.contextId === contextId);
  const now = Date.now();
  if (known && known.name === name && now - known.launchAt < DAY) return known;

  const fresh = {
    key: randomUUID(),
    // A custom field, which a teacher could edit, so a later launch cannot change it.
    canvasId,
    connection: null,
    settings: DEFAULT_SETTINGS,
    generation: null,
    sync: IDLE,
    purgeAt: null,
    purgeNotice: null,
    digestFaults: null,
    work: {
      wanted: 0,
      taken: 0,
      dueAt: null,
      restedAt: 0,
      running: false,
      epoch: 0,
      edits: 0,
      urgentEdits: 0,
      crashes: [],
      silentSince: null,
    },
  };
  const stored = await Courses.findOneAndUpdate(
    { schoolId, contextId },
    {
      $set: { name, launchAt: now },
      $setOnInsert: fresh,
      ...(staffId !== null && { $addToSet: { staffIds: staffId } }),
    },
    { upsert: true, returnDocument: 'after' },
  ).lean();
  // Even a course that is never connected has a job, which purges it in the end.
  if (stored.key === fresh.key) await wakeJob(stored, now + HOUR);
  return stored;
}

export const findCourse: (key: string) => Promise<StoredCourse | null> = batched((key) =>
  Courses.findOne({ key }).lean(),
);

export function listCourses(schoolId: string): Promise<StoredCourse[]> {
  return Courses.find({ schoolId }).sort({ name: 1 }).lean();
}

/** Those whose published roster lists the user as a teacher or TA. */
export function listCoursesTaughtBy(schoolId: string, userId: Id): Promise<StoredCourse[]> {
  return Courses.find({ schoolId, 'generation.workloads.staffIds': userId }).lean();
}

export type ListedCourse = Pick<StoredCourse, 'canvasId' | 'name' | 'term' | 'account'> & {
  connection: object | null;
  generation: Pick<Generation, 'scoredAt' | 'students' | 'timeZone' | 'figures'> | null;
};

/** Only what the admin's figures need, since a school can have thousands. */
export function listCourseFigures(schoolId: string): Promise<ListedCourse[]> {
  const fields = {
    ...{ _id: 0, canvasId: 1, name: 1, term: 1, account: 1, connection: { dead: 1 } },
    generation: { scoredAt: 1, students: 1, timeZone: 1, figures: 1 },
  };
  return Courses.collection.find<ListedCourse>({ schoolId }, { projection: fields }).toArray();
}

export async function saveCategories(
  stored: StoredCourse,
  { term, account }: Pick<StoredCourse, 'term' | 'account'>,
): Promise<void> {
  if (isDeepStrictEqual([term, account], [stored.term, stored.account])) return;
  await Courses.updateOne({ key: stored.key }, { term, account });
}

/** Those whose job is missing, or may not know what has been asked of it. */
export async function listCoursesToWake(): Promise<StoredCourse[]> {
  const unscheduled = { key: { $nin: await listScheduledKeys() } };
  return Courses.find({ $or: [unscheduled, { 'work.dueAt': { $ne: null } }] }).lean();
}

/** From now on this staff member's token syncs the course. */
export async function connectCourse(key: string, userId: Id): Promise<void> {
  const connection = { userId, dead: false, since: Date.now() };
  await Courses.updateOne({ key }, { connection, sync: { ...IDLE, state: 'waiting' } });
}

/** The courses that used one user's token, or listed them as staff, now have the other. */
export async function moveStaff(schoolId: string, { fromId, intoId }: Merge): Promise<void> {
  await Courses.updateMany({ schoolId, staffIds: fromId }, { $addToSet: { staffIds: intoId } });
  await Courses.updateMany({ schoolId, staffIds: fromId }, { $pull: { staffIds: fromId } });
  await Courses.updateMany(
    { schoolId, 'connection.userId': fromId },
    { 'connection.userId': intoId },
  );
}

/** For a course whose first launch carried an edited id. */
export async function correctCanvasId(key: string, canvasId: Id): Promise<void> {
  await Courses.updateOne({ key }, { canvasId });
}

export async function clearConnection(key: string): Promise<void> {
  await Courses.updateOne({ key }, { connection: null, sync: IDLE });
}

/** Does nothing if someone has reconnected since `connection` was read. */
export async function markConnectionDead({ key, connection }: StoredCourse): Promise<void> {
  await Courses.updateOne(
    { key, 'connection.since': connection?.since ?? 0 },
    { 'connection.dead': true },
  );
}

export async function saveSwitchesSeen(key: string, switchesSeen: string): Promise<void> {
  await Courses.updateOne({ key }, { switchesSeen });
}

/** One token syncs all the courses that its owner connected. */
export async function markScopesLacking(
  { schoolId, userId }: Grantor,
  lacks: boolean,
): Promise<void> {
  await Courses.updateMany(
    { schoolId, 'connection.userId': userId },
    { 'connection.lacksScopes': lacks },
  );
}

/** Sets only the given fields, so that two people saving different parts lose nothing. */
export async function saveSettings(key: string, changes: Partial<CourseSettings>): Promise<void> {
  const fields = Object.entries(changes).map(
    ([name, value]) => [`settings.${name}`, value] as const,
  );
  await Courses.updateOne({ key }, { $set: Object.fromEntries(fields) });
}

/** Null returns the discussion to the course's rule. Other discussions' are left as they are. */
export async function saveOwnRequirement(
  key: string,
  discussionId: Id,
  own: OwnRequirement | null,
): Promise<void> {
  const others = {
    $filter: {
      input: '$settings.ownRequirements',
      cond: { $ne: ['$$this.discussionId', { $literal: discussionId }] },
    },
  };
  const all = { $concatArrays: [others, { $literal: own ? [own] : [] }] };
  await Courses.collection.updateOne({ key }, [{ $set: { 'settings.ownRequirements': all } }]);
}

export async function updateNotices(
  key: string,
  changes: Partial<Pick<StoredCourse, 'purgeAt' | 'purgeNotice' | 'digestFaults'>>,
): Promise<void> {
  await Courses.updateOne({ key }, changes);
}

export async function deleteCourse(key: string): Promise<void> {
  await Courses.deleteOne({ key });
  await deleteJob(key);
}

export async function isStaffElsewhere(
  { key, schoolId }: StoredCourse,
  userId: Id,
): Promise<boolean> {
  return (await Courses.exists({ schoolId, key: { $ne: key }, staffIds: userId })) !== null;
}

export async function syncsElsewhere(
  { key, schoolId }: StoredCourse,
  userId: Id,
): Promise<boolean> {
  return (
    (await Courses.exists({ schoolId, key: { $ne: key }, 'connection.userId': userId })) !== null
  );
}
