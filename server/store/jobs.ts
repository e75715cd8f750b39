import { EventEmitter } from 'node:events';
import mongoose from 'mongoose';
import type { Id } from '../course/record.ts';
import { SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { StoredCourse } from './courses.ts';
import { date, number, optional, schemaOf, text } from './fields.ts';
import type { Fields } from './fields.ts';

const LARGE_COURSE_STUDENTS = 500;

/** A job whose lock is not renewed for this long passes to another worker. */
export const LOCK = 30 * SECOND;
export const HEARTBEAT = 3 * SECOND;

/** Large courses have a lane of their own, so neither kind waits for the other. */
export type CourseLane = 'small course' | 'large course';
/** `overflow` takes courses whose own lane is held up by a Canvas that does not answer. */
export type Lane = CourseLane | 'overflow' | 'erasure' | 'study report';

export interface CourseJobData {
  schoolId: string;
  courseKey: string;
}

export type ErasureSubject =
  | { kind: 'student'; studentId: Id }
  | { kind: 'course'; key: string; canvasId: Id }
  | { kind: 'school' };

/** An erasure that has been asked for. Its job exists until it is complete. */
export interface Erasure {
  schoolId: string;
  subject: ErasureSubject;
  actorId: Id | null;
  askedAt: Time;
}

export interface ReportJobData {
  reportId: string;
}

/** The part of Agenda's document that Kith writes. Each course has one. */
interface JobRow {
  name: Lane;
  data: CourseJobData | Erasure | ReportJobData;
  type: 'normal';
  priority: number;
  nextRunAt: Date | null;
  lockedAt?: Date | null;
}

const fields: Fields<JobRow> = {
  name: text,
  data: { type: Object, required: true },
  type: text,
  priority: number,
  nextRunAt: optional(date),
  lockedAt: optional(date),
};

const ONE_EACH = { unique: true, sparse: true };

export const Jobs = mongoose.model(
  'jobs',
  schemaOf<JobRow>(fields)
    .index({ 'data.courseKey': 1 }, ONE_EACH)
    .index({ 'data.reportId': 1 }, ONE_EACH),
  'jobs',
);

/** Tells this process's worker of a job, which other workers find when they next poll. */
export const queued = new EventEmitter<{ job: [lane: Lane, dueAt: Time] }>();

const ORDINARY = { type: 'normal', priority: 0 } as const;

/** Courses that keep crashing take turns, so that the one at fault is not mistaken for another. */
export function laneOf({ generation, work }: StoredCourse): CourseLane {
  const isLarge = (generation?.students ?? 0) > LARGE_COURSE_STUDENTS;
  return isLarge || work.crashes.length > 1 ? 'large course' : 'small course';
}

/**
 * Has the course's job run by `at`, if that is given, in its lane. Agenda's own `unique` and
 * `debounce` would unlock a job that is running, and forget its failures.
 */
export async function wakeJob(stored: StoredCourse, at: Time | null): Promise<void> {
  const changes = {
    ...ORDINARY,
    name: { $cond: ['$lockedAt', '$name', laneOf(stored)] },
    'data.schoolId': { $literal: stored.schoolId },
    nextRunAt: { $min: ['$nextRunAt', at === null ? null : new Date(at)] },
  };
  await Jobs.updateOne({ 'data.courseKey': stored.key }, [{ $set: changes }], {
    upsert: true,
    updatePipeline: true,
  });
  if (at !== null) queued.emit('job', laneOf(stored), at);
}

export async function deleteJob(courseKey: string): Promise<void> {
  await Jobs.deleteOne({ 'data.courseKey': courseKey });
}

export async function listScheduledKeys(): Promise<string[]> {
  const willRun = [{ nextRunAt: { $ne: null } }, { lockedAt: { $ne: null } }];
  return (await Jobs.distinct('data.courseKey', { $or: willRun })) as string[];
}

export interface WaitingJob extends CourseJobData {
  lane: CourseLane;
  dueAt: Time;
}

/** The courses' jobs that were due by `dueBy` and that no worker has taken, the oldest first. */
export async function listWaitingJobs(dueBy: Time): Promise<WaitingJob[]> {
  const lanes: CourseLane[] = ['small course', 'large course'];
  const rows = await Jobs.find(
    { name: { $in: lanes }, lockedAt: null, nextRunAt: { $lte: new Date(dueBy) } },
    { name: 1, data: 1, nextRunAt: 1 },
  )
    .sort({ nextRunAt: 1 })
    .lean<{ name: CourseLane; data: CourseJobData; nextRunAt: Date }[]>();
  return rows.map(({ name, data, nextRunAt }) => ({
    ...data,
    lane: name,
    dueAt: nextRunAt.getTime(),
  }));
}

export async function listOverflow(): Promise<CourseJobData[]> {
  const rows = await Jobs.find({ name: 'overflow' }).lean<{ data: CourseJobData }[]>();
  return rows.map(({ data }) => data);
}

/** For its next run only. */
export async function moveToOverflow(courseKey: string): Promise<void> {
  await Jobs.updateOne({ 'data.courseKey': courseKey, lockedAt: null }, { name: 'overflow' });
  queued.emit('job', 'overflow', Date.now());
}

/** Leaves the erasure to a worker. */
export async function queueErasure(erasure: Erasure): Promise<void> {
  await Jobs.create({ ...ORDINARY, name: 'erasure', data: erasure, nextRunAt: new Date() });
  queued.emit('job', 'erasure', Date.now());
}

/** Does an erasure here and now, holding its job's lock. If it is cut short, a worker finishes it. */
export async function holdingErasure(erasure: Erasure, work: () => Promise<void>): Promise<void> {
  const now = new Date();
  const row = { ...ORDINARY, name: 'erasure', data: erasure, nextRunAt: now } as const;
  const { _id } = await Jobs.create({ ...row, lockedAt: now });
  const heartbeat = setInterval(() => {
    const held = { _id, lockedAt: { $ne: null } };
    // A missed beat at worst lets a worker repeat the erasure.
    Jobs.updateOne(held, { lockedAt: new Date() }).catch(() => undefined);
  }, HEARTBEAT);
  try {
    await work();
    await Jobs.deleteOne({ _id });
  } catch (error) {
    await Jobs.updateOne({ _id }, { lockedAt: null });
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}

export async function listUnfinishedErasures(schoolId: string): Promise<Erasure[]> {
  const rows = await Jobs.find({ name: 'erasure', 'data.schoolId': schoolId }).lean<
    { data: Erasure }[]
  >();
  return rows.map(({ data }) => data);
}

export async function queueReport(reportId: string): Promise<void> {
  await Jobs.updateOne(
    { 'data.reportId': reportId },
    [{ $set: { ...ORDINARY, name: 'study report', nextRunAt: new Date() } }],
    { upsert: true, updatePipeline: true },
  );
  queued.emit('job', 'study report', Date.now());
}
