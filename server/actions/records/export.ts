import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { CourseFacts, Id } from '../../course/record.ts';
import { audit, listAudit } from '../../store/audit.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findObserved, OBSERVED_FACTS } from '../../store/observed/attendance.ts';
import { findOwnedRows } from '../../store/owned.ts';
import { readingOfObserved } from '../../store/rebuildable/reading.ts';
import { loadReading, loadSnapshot } from '../published/load-course.ts';
import { coursesWith } from './find-student.ts';

/** The observed facts are exported with Canvas's others, and sessions are credentials. */
const NOT_EXPORTED = [...OBSERVED_FACTS, 'sessions'];

export interface RecordsSubject {
  schoolId: string;
  /** Neither for the whole school. */
  course?: StoredCourse;
  studentId?: Id;
}

/** All that Kith holds on the subject as JSON Lines: one line a course, then the audit entries. */
export async function* exportRecords(
  { schoolId, course, studentId }: RecordsSubject,
  actorId: Id | null,
): AsyncGenerator<string> {
  const detail = `records of a ${studentId ? 'student' : course ? 'course' : 'school'}`;
  await audit({
    schoolId,
    actorId,
    action: 'export',
    courseId: course?.canvasId,
    subjectId: studentId,
    detail,
  });

  const enrolledIn = studentId
    ? new Set((await coursesWith(schoolId, studentId)).map(({ key }) => key))
    : null;
  for (const stored of course ? [course] : await listCourses(schoolId)) {
    const entered = await findOwnedRows({ courseKeys: [stored.key], studentId }, NOT_EXPORTED);
    if (enrolledIn?.has(stored.key) === false && Object.keys(entered).length === 0) continue;
    const held = await (studentId ? heldOnStudent(stored, studentId) : heldOnCourse(stored));
    yield `${JSON.stringify({ course: { id: stored.canvasId, name: stored.name }, ...held, entered })}\n`;
  }
  const entries = await listAudit(schoolId, { userId: studentId });
  yield `${JSON.stringify({ audit: entries.filter(({ courseId }) => !course || courseId === course.canvasId) })}\n`;
}

/** The same as one file, compressed if it is the whole school's. */
export function exportFile(subject: RecordsSubject, actorId: Id | null): Promise<Buffer> {
  const lines = exportRecords(subject, actorId);
  return subject.course || subject.studentId
    ? buffer(lines)
    : pipeline(lines, createGzip(), buffer);
}

async function heldOnCourse(stored: StoredCourse): Promise<object> {
  return {
    settings: stored.settings,
    fromCanvas: await factsOf(stored),
    analysis: await loadSnapshot(stored, null),
  };
}

async function heldOnStudent(stored: StoredCourse, studentId: Id): Promise<object> {
  const facts = await factsOf(stored);
  return {
    fromCanvas: facts && factsAbout(facts, studentId),
    analysis: (await loadSnapshot(stored, [studentId]))?.students[0] ?? null,
  };
}

async function factsOf(stored: StoredCourse): Promise<CourseFacts | null> {
  const observed = await findObserved(stored.key);
  return ((await loadReading(stored, observed)) ?? readingOfObserved(observed))?.facts ?? null;
}

function factsAbout({ people, groups, posts, events, duties }: CourseFacts, id: Id): object {
  return {
    person: people.find((person) => person.id === id) ?? null,
    groups: groups.filter(({ memberIds }) => memberIds.includes(id)).map(({ name }) => name),
    posts: posts.filter(({ authorId }) => authorId === id),
    events: events.filter(({ actorId }) => actorId === id),
    duties: duties.filter(({ studentId }) => studentId === id),
  };
}
