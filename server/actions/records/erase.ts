import type { Id } from '../../course/record.ts';
import { withoutPeople } from '../../course/redaction.ts';
import { audit } from '../../store/audit.ts';
import {
  clearConnection,
  deleteCourse,
  findCourse,
  isStaffElsewhere,
  listCourses,
} from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { deleteDraftsTo } from '../../store/entered/drafts.ts';
import { forgetErasures, listErasedIds, markErased } from '../../store/entered/erasures.ts';
import { deleteOwnedRows } from '../../store/owned.ts';
import { factRows } from '../../store/rebuildable/facts.ts';
import { discardUnpublished, Publication } from '../../store/rebuildable/publication.ts';
import { memoryRows } from '../../store/rebuildable/reading.ts';
import { abandonJobs, releaseCourse, requestWork, seizeCourse } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { removeSchool, revokeGrant } from '../connection/canvas-access.ts';
import { loadReading } from '../published/load-course.ts';
import { coursesWith } from './find-student.ts';

// Each erasure is safe to repeat, so one that is interrupted is finished by running it again.

/** Erases a student from every course of the school, and keeps them out of later syncs. */
export async function eraseStudent(
  schoolId: string,
  studentId: Id,
  actorId: Id | null,
): Promise<void> {
  await markErased(schoolId, studentId);
  // A job that began before the mark may be about to publish the student.
  await abandonJobs({ schoolId });
  for (const { key } of await coursesWith(schoolId, studentId))
    await republishWithout(key, studentId);
  const courseKeys = (await listCourses(schoolId)).map(({ key }) => key);
  await deleteOwnedRows({ courseKeys, studentId });
  await deleteDraftsTo(courseKeys, studentId);
  await audit({ schoolId, actorId, action: 'erasure', subjectId: studentId, detail: 'student' });
}

/** A job learns late that it has lost its course, and may have written behind an erasure. */
export async function eraseLateWrites(ended: StoredCourse): Promise<void> {
  const courseKeys = [ended.key];
  if (!(await findCourse(ended.key))) return deleteOwnedRows({ courseKeys });
  await discardUnpublished(ended);
  const erasedIds = [...(await listErasedIds(ended.schoolId))];
  if (erasedIds.length > 0) await deleteOwnedRows({ courseKeys, studentId: { $in: erasedIds } });
}

/** Publishes the facts alone: every model and score was learned from the student too. */
async function republishWithout(key: string, studentId: Id): Promise<void> {
  const held = await seizeCourse(key);
  if (!held) return;
  if (held.generation) {
    const reading = await loadReading(held);
    const facts = reading && withoutPeople(reading.facts, new Set([studentId]));
    const publication = await Publication.begin(held);
    await publication.replaceAll(
      facts ? [...factRows(facts), ...memoryRows(facts, reading.memory)] : [],
    );
    const unscored = { ...held.generation, changedAt: Date.now(), scoredAt: null };
    if (!(await publication.publish(unscored))) return republishWithout(key, studentId);
  } else await discardUnpublished(held);
  await releaseCourse(held, { done: false, sync: { ...held.sync, state: 'waiting' } });
  await requestWork(key, 'rescore');
}

/** Erases all that Kith holds of a course. A later launch starts it empty. */
export async function eraseCourse(
  config: Config,
  stored: StoredCourse,
  actorId: Id | null,
): Promise<void> {
  const { key, schoolId } = stored;
  await clearConnection(key);
  await seizeCourse(key);
  for (const userId of stored.staffIds) {
    if (!(await isStaffElsewhere(stored, userId))) await revokeGrant(config, schoolId, userId);
  }
  await deleteOwnedRows({ courseKeys: [key] });
  await deleteCourse(key);
  // Again, for what a page or a job wrote while the course could still be found.
  await deleteOwnedRows({ courseKeys: [key] });
  await audit({
    schoolId,
    actorId,
    action: 'erasure',
    courseId: stored.canvasId,
    detail: 'course',
  });
}

/** Erases every course, then the registration. The audit log stays until it expires. */
export async function eraseSchool(
  config: Config,
  schoolId: string,
  actorId: Id | null = null,
): Promise<void> {
  for (const stored of await listCourses(schoolId)) await eraseCourse(config, stored, actorId);
  await forgetErasures(schoolId);
  await removeSchool(config, schoolId);
  await audit({ schoolId, actorId, action: 'erasure', detail: 'school' });
}
