import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findGrant } from '../../store/grants.ts';
import type { Session } from '../../store/sessions.ts';
import { loadCourse } from '../published/load-course.ts';

/**
 * The only sections that a staff member may see, or null for the whole course. The launch's limit
 * comes from custom fields, which staff may be able to edit, so the synced roster must agree.
 */
export async function sectionLimitFor(
  stored: StoredCourse,
  session: Session,
): Promise<Id[] | null> {
  const teaches = await taughtBy(stored, session);
  if (teaches === 'course') return session.sectionLimit;
  return teaches.filter((id) => session.sectionLimit?.includes(id) ?? true);
}

async function taughtBy(stored: StoredCourse, session: Session): Promise<'course' | Id[]> {
  const course = (await loadCourse(stored))?.course;
  // Before the first sync there is nothing to see, and only the connection to protect.
  if (!course)
    return !stored.connection || stored.connection.userId === session.userId ? 'course' : [];
  const person = peopleById(course).get(session.userId);
  return person?.teaches && (await isThemself(course, person, session)) ? person.teaches : [];
}

const hasLimitedStaff = memo(({ people }: Course) =>
  people.some(({ teaches }) => Array.isArray(teaches)),
);

/** The user id is a custom field too. Where a colleague's would open more, Canvas must bear it out. */
async function isThemself(course: Course, { name }: Person, session: Session): Promise<boolean> {
  if (!hasLimitedStaff(course) || name === session.name) return true;
  return (await findGrant(session))?.subject === session.subject;
}
