import { setTimeout as sleep } from 'node:timers/promises';
import type { Id } from '../../course/record.ts';
import { withoutPeople } from '../../course/redaction.ts';
import { audit, auditOnce } from '../../store/audit.ts';
import type { AuditEntry } from '../../store/audit.ts';
import {
  clearConnection,
  deleteCourse,
  findCourse,
  isStaffElsewhere,
  listCourses,
} from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { deleteDraftsTo } from '../../store/entered/drafts.ts';
import {
  forgetErasures,
  listErasedFor,
  listErasedIds,
  markErased,
  markStaffRestored,
} from '../../store/entered/erasures.ts';
import { listGrants } from '../../store/grants.ts';
import { holdingErasure } from '../../store/jobs.ts';
import type { Erasure, ErasureSubject } from '../../store/jobs.ts';
import { deleteOwnedRows } from '../../store/owned.ts';
import { discardUnpublished } from '../../store/rebuildable/publication.ts';
import { deleteSchool } from '../../store/schools.ts';
import { endSessions } from '../../store/sessions.ts';
import {
  abandonJobs,
  isSetAside,
  releaseCourse,
  requestWork,
  seizeCourse,
} from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { revokeGrant } from '../connection/canvas-access.ts';
import { loadReading } from '../published/load-course.ts';
import { coursesWith } from './find-student.ts';
import { withdrawResults } from './withdraw.ts';

// An erasure is stored as a job before it begins, and each step is safe to repeat. If its process
// dies, a worker runs it again from the top.

export function erasureOf(schoolId: string, subject: ErasureSubject, actorId: Id | null): Erasure {
  return { schoolId, subject, actorId, askedAt: Date.now() };
}

export function courseErasure(
  { schoolId, key, canvasId }: StoredCourse,
  actorId: Id | null,
): Erasure {
  return erasureOf(schoolId, { kind: 'course', key, canvasId }, actorId);
}

/** A student's id, a course's key, or `school`. */
export function subjectKeyOf(subject: ErasureSubject): string {
  if (subject.kind === 'school') return subject.kind;
  return subject.kind === 'student' ? subject.studentId : subject.key;
}

export function isErasureOf(subjectKey: string): (erasure: Erasure) => boolean {
  return ({ subject }) => subjectKeyOf(subject) === subjectKey;
}

/** Erases a student from every course of the school, and keeps them out of later syncs. */
export function eraseStudent(schoolId: string, studentId: Id, actorId: Id | null): Promise<void> {
  const erasure = erasureOf(schoolId, { kind: 'student', studentId }, actorId);
  return holdingErasure(erasure, () => removeStudent(erasure, studentId));
}

/** Erases all that Kith holds of a course. A later launch starts it empty. */
export function eraseCourse(
  config: Config,
  stored: StoredCourse,
  actorId: Id | null,
): Promise<void> {
  const erasure = courseErasure(stored, actorId);
  return holdingErasure(erasure, () => carryOutErasure(config, erasure));
}

/** Erases every course, then the registration. The audit log stays until it expires. */
export function eraseSchool(
  config: Config,
  schoolId: string,
  actorId: Id | null = null,
): Promise<void> {
  const erasure = erasureOf(schoolId, { kind: 'school' }, actorId);
  return holdingErasure(erasure, () => carryOutErasure(config, erasure));
}

export async function carryOutErasure(config: Config, erasure: Erasure): Promise<void> {
  const { schoolId, subject } = erasure;
  if (subject.kind === 'student') return removeStudent(erasure, subject.studentId);
  if (subject.kind === 'course') return removeCourse(config, erasure, subject);
  const removeCourses = async (): Promise<void> => {
    for (const stored of await listCourses(schoolId)) await removeCourse(config, erasure, stored);
  };
  await removeCourses();
  await removeSchool(config, schoolId);
  // Again, since a launch could make its course anew for as long as the school was registered.
  await removeCourses();
  await forgetErasures(schoolId);
  await record(erasure, { detail: 'school' });
}

/** Lets an erased person back into the courses where they are staff. As a student they stay erased. */
export async function restoreStaff(
  schoolId: string,
  userId: Id,
  actorId: Id | null,
): Promise<void> {
  if (await markStaffRestored(schoolId, userId))
    await audit({ schoolId, actorId, action: 'staff-restored', subjectId: userId });
  for (const { key, staffIds, connection } of await listCourses(schoolId))
    if (connection && staffIds.includes(userId)) await requestWork(key, 'full');
}

/** A job learns late that it has lost its course, and may have written behind an erasure. */
export async function eraseLateWrites(ended: StoredCourse): Promise<void> {
  const courseKeys = [ended.key];
  if (!(await findCourse(ended.key))) return deleteOwnedRows({ courseKeys });
  await discardUnpublished(ended);
  const erasedIds = [...(await listErasedIds(ended.schoolId, ended.staffIds))];
  if (erasedIds.length > 0) await deleteOwnedRows({ courseKeys, studentId: { $in: erasedIds } });
}

async function removeStudent(erasure: Erasure, studentId: Id): Promise<void> {
  const { schoolId } = erasure;
  await markErased(schoolId, studentId);
  // A job that began before the mark may be about to publish the student.
  await abandonJobs({ schoolId });
  for (const { key } of await coursesWith(schoolId, studentId)) await republishWithoutErased(key);
  const courses = await listCourses(schoolId);
  await deleteStudentRows(
    courses.map(({ key }) => key),
    studentId,
  );
  // Found afresh, since an earlier attempt may have left a course that no longer lists the student.
  for (const { key, generation } of courses)
    if (generation?.scoredAt === null) await requestWork(key, 'rescore', { urgent: true });
  await record(erasure, { subjectId: studentId, detail: 'student' });
}

/** All that was entered or observed about them. */
export async function deleteStudentRows(courseKeys: string[], studentId: Id): Promise<void> {
  await deleteOwnedRows({ courseKeys, studentId });
  await deleteDraftsTo(courseKeys, studentId);
}

/** Publishes the facts alone: every model and score was learned from the student too. */
async function republishWithoutErased(key: string): Promise<void> {
  const startedAt = Date.now();
  const held = await seizeCourse(key);
  if (!held) return;
  // Loading a course that was set aside could kill the erasure too.
  const reading = isSetAside(held) ? null : await loadReading(held);
  // Without everyone who is marked, or this would put back a student whose erasure is under way.
  const kept = reading && {
    ...reading,
    facts: withoutPeople(reading.facts, await listErasedFor(held.schoolId, reading.facts)),
  };
  if (!(await withdrawResults(held, kept))) {
    // Two erasures that tried again at once would take the course from each other without end.
    await sleep((Date.now() - startedAt) * (1 + Math.random()));
    return republishWithoutErased(key);
  }
  await releaseCourse(held, { done: false, sync: { ...held.sync, state: 'waiting' } });
}

async function removeCourse(
  config: Config,
  erasure: Erasure,
  { key, canvasId }: Pick<StoredCourse, 'key' | 'canvasId'>,
): Promise<void> {
  await clearConnection(key);
  const stored = await seizeCourse(key);
  await deleteOwnedRows({ courseKeys: [key] });
  for (const userId of stored?.staffIds ?? []) {
    if (stored && !(await isStaffElsewhere(stored, userId)))
      await revokeGrant(config, stored.schoolId, userId);
  }
  await deleteCourse(key);
  // Again, for what a page or a job wrote while the course could still be found.
  await deleteOwnedRows({ courseKeys: [key] });
  await record(erasure, { courseId: canvasId, detail: 'course' });
}

/** Removes the registration, with its tokens and sessions. Its courses are erased beforehand. */
async function removeSchool(config: Config, schoolId: string): Promise<void> {
  for (const { userId } of await listGrants(schoolId)) await revokeGrant(config, schoolId, userId);
  await endSessions(schoolId);
  await deleteSchool(schoolId);
}

function record(
  { schoolId, actorId, askedAt }: Erasure,
  about: Pick<AuditEntry, 'subjectId' | 'courseId' | 'detail'>,
): Promise<void> {
  return auditOnce({ schoolId, actorId, action: 'erasure', ...about }, new Date(askedAt));
}
