import mongoose from 'mongoose';
import type { Id } from '../course/record.ts';
import { date, optional, schemaOf, text } from './fields.ts';

const KEPT_FOR = '730d';

export interface AuditEntry {
  schoolId: string;
  /** The Canvas user who did it: under "Act as user", the real one. Null for Kith's own jobs and commands. */
  actorId: Id | null;
  action:
    | 'profile-view'
    | 'preview'
    | 'export'
    | 'message'
    | 'erasure'
    | 'staff-restored'
    | 'act-as-user'
    | 'false-id'
    | 'new-id'
    | 'merge'
    | 'switches'
    | 'api-key';
  /** Canvas's id for the course. It is not `courseKey`, so that the entry outlives an erasure. */
  courseId?: Id;
  /** The Canvas user whom it concerned. */
  subjectId?: Id;
  /** What was exported, erased or changed. Never a name or anyone's text. */
  detail?: string;
}

export type DatedAuditEntry = AuditEntry & { at: Date };

const Audit = mongoose.model(
  'audit',
  schemaOf<DatedAuditEntry>({
    schoolId: text,
    actorId: optional(text),
    action: text,
    courseId: optional(text),
    subjectId: optional(text),
    detail: optional(text),
    at: date,
  })
    .index({ schoolId: 1, at: -1 })
    .index({ at: 1 }, { expires: KEPT_FOR }),
  'audit',
);

export async function audit(entry: AuditEntry): Promise<void> {
  await Audit.create({ ...entry, at: new Date() });
}

/** For work that may be repeated: the same entry at the same time is written once. */
export async function auditOnce(entry: AuditEntry, at: Date): Promise<void> {
  await Audit.updateOne({ ...entry, at }, { $setOnInsert: { at } }, { upsert: true });
}

/** Newest first. With `userId`, what that person did and what was done about them. */
export function listAudit(
  schoolId: string,
  { userId, skip = 0, limit = 0 }: { userId?: Id; skip?: number; limit?: number } = {},
): Promise<DatedAuditEntry[]> {
  const byUser = userId ? { $or: [{ actorId: userId }, { subjectId: userId }] } : {};
  return Audit.find({ schoolId, ...byUser }, { _id: 0 })
    .sort({ at: -1 })
    .skip(skip)
    .limit(limit)
    .lean();
}
