import type { CourseFacts, Id } from '../../course/record.ts';
import { audit, listAudit } from '../../store/audit.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { PARTS_COLLECTION } from '../../store/generations.ts';
import { findOwnedRows } from '../../store/owned.ts';
import { courseKeysWith, ROSTERS_COLLECTION } from '../../store/rosters.ts';
import { loadCourse, loadReading } from '../published/load-course.ts';

/** The first two are exported in readable form instead, and sessions are credentials. */
const NOT_EXPORTED = [PARTS_COLLECTION, ROSTERS_COLLECTION, 'sessions'];

export interface Subject {
  schoolId: string;
  /** Neither for the whole school. */
  course?: StoredCourse;
  studentId?: Id;
}

/** All that Kith holds on the subject as JSON Lines: one line a course, then the audit entries. */
export async function* exportRecords(
  { schoolId, course, studentId }: Subject,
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

  const enrolledIn = studentId ? new Set(await courseKeysWith(schoolId, studentId)) : null;
  for (const stored of course ? [course] : await listCourses(schoolId)) {
    const entered = await findOwnedRows({ courseKeys: [stored.key], studentId }, NOT_EXPORTED);
    if (enrolledIn?.has(stored.key) === false && Object.keys(entered).length === 0) continue;
    const held = await (studentId ? heldOnStudent(stored, studentId) : heldOnCourse(stored));
    yield `${JSON.stringify({ course: { id: stored.canvasId, name: stored.name }, ...held, entered })}\n`;
  }
  const entries = await listAudit(schoolId, { userId: studentId });
  yield `${JSON.stringify({ audit: entries.filter(({ courseId }) => !course || courseId === course.canvasId) })}\n`;
}

async function heldOnCourse(stored: StoredCourse): Promise<object> {
  return {
    settings: stored.settings,
    fromCanvas: (await loadReading(stored))?.facts ?? null,
    analysis: (await loadCourse(stored))?.snapshot ?? null,
  };
}

async function heldOnStudent(stored: StoredCourse, studentId: Id): Promise<object> {
  const reading = await loadReading(stored);
  return {
    fromCanvas: reading && factsAbout(reading.facts, studentId),
    analysis: (await loadCourse(stored))?.results.get(studentId) ?? null,
  };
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
