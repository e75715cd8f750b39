import mongoose from 'mongoose';
import type { Time } from '../course/time.ts';
import type { StoredCourse } from './courses.ts';
import { date, number, optional, record, schemaOf, text } from './fields.ts';
import type { Fields } from './fields.ts';

const LARGE_COURSE_STUDENTS = 500;

/** Large courses have a lane of their own, so neither kind waits for the other. */
export type Lane = 'small course' | 'large course';

export interface JobData {
  courseKey: string;
}

/** The part of Agenda's document that Kith writes. Each course has one. */
interface JobRow {
  name: Lane;
  data: JobData;
  type: 'normal';
  priority: number;
  nextRunAt: Date | null;
}

const fields: Fields<JobRow> = {
  name: text,
  data: record({ courseKey: text }),
  type: text,
  priority: number,
  nextRunAt: optional(date),
};

export const Jobs = mongoose.model(
  'jobs',
  schemaOf<JobRow>(fields).index({ 'data.courseKey': 1 }, { unique: true }),
  'jobs',
);

/**
 * Has the course's job run by `at`, if that is given, in the lane for its size. Agenda's own
 * `unique` and `debounce` would unlock a job that is running, and forget its failures.
 */
export async function wakeJob({ key, generation }: StoredCourse, at: Time | null): Promise<void> {
  const isLarge = (generation?.students ?? 0) > LARGE_COURSE_STUDENTS;
  const lane: Lane = isLarge ? 'large course' : 'small course';
  const changes = {
    name: { $cond: ['$lockedAt', '$name', lane] },
    type: 'normal',
    priority: 0,
    nextRunAt: { $min: ['$nextRunAt', at === null ? null : new Date(at)] },
  };
  await Jobs.updateOne({ 'data.courseKey': key }, [{ $set: changes }], {
    upsert: true,
    updatePipeline: true,
  });
}

export async function deleteJob(courseKey: string): Promise<void> {
  await Jobs.deleteOne({ 'data.courseKey': courseKey });
}

export function listScheduledKeys(): Promise<string[]> {
  const willRun = [{ nextRunAt: { $ne: null } }, { lockedAt: { $ne: null } }];
  return Jobs.distinct('data.courseKey', { $or: willRun });
}
