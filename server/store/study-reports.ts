// A study takes minutes in a large course, so it is kept for whichever process is asked for it next.
import { randomUUID } from 'node:crypto';
import type { Study } from '../analysis/report/study.ts';
import type { CourseSettings } from '../course/settings.ts';
import type { SectionLimit } from '../course/staff-scope.ts';
import { date, number, optional, record, text, texts } from './fields.ts';
import { queueReport } from './jobs.ts';
import { courseCollection } from './owned.ts';

export interface ReportRequest {
  courseKey: string;
  /** Equal for requests that would give the same report. */
  key: string;
  sectionLimit: SectionLimit;
  grades: CourseSettings['grades'];
}

export interface StudyReport extends ReportRequest {
  id: string;
  /** Null until it has been made. It names no student. */
  study: Study | null;
  /** Why it could not be made, in words for a page. */
  failure: string | null;
  attempts: number;
  changedAt: Date;
}

const Reports = courseCollection<StudyReport>(
  'studyReports',
  {
    id: text,
    key: text,
    sectionLimit: optional(texts),
    grades: optional(record({ firstAssignmentId: text, secondAssignmentId: text })),
    study: { type: Object, required: false },
    failure: optional(text),
    attempts: number,
    changedAt: date,
  },
  [
    [{ courseKey: 1, key: 1 }, { unique: true }],
    [{ changedAt: 1 }, { expires: '1h' }],
  ],
);

export function findReport({ courseKey, key }: ReportRequest): Promise<StudyReport | null> {
  return Reports.findOne({ courseKey, key }).lean();
}

/** Asking again for one that is under way or made starts no more work. */
export async function requestReport({ courseKey, key, ...rest }: ReportRequest): Promise<void> {
  const fresh = { ...rest, id: randomUUID(), study: null, failure: null, attempts: 0 };
  const { id, study, failure } = await Reports.findOneAndUpdate(
    { courseKey, key },
    { $setOnInsert: { ...fresh, changedAt: new Date() } },
    { upsert: true, returnDocument: 'after' },
  ).lean();
  if (study === null && failure === null) await queueReport(id);
}

/** Null when it is no longer wanted. */
export function beginReport(id: string): Promise<StudyReport | null> {
  return Reports.findOneAndUpdate(
    { id, study: null, failure: null },
    { $inc: { attempts: 1 }, changedAt: new Date() },
    { returnDocument: 'after' },
  ).lean();
}

/** Does not bring back one that was deleted meanwhile. */
export async function finishReport(
  id: string,
  outcome: { study: Study } | { failure: string },
): Promise<void> {
  await Reports.updateOne({ id }, { ...outcome, changedAt: new Date() });
}

export async function deleteReports(of: { courseKey: string } | { id: string }): Promise<void> {
  await Reports.deleteMany(of);
}
