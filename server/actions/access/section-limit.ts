import { peopleById } from '../../course/people.ts';
import { isWithin, sectionLimitOf } from '../../course/staff-scope.ts';
import type { SectionLimit } from '../../course/staff-scope.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { Session } from '../../store/sessions.ts';
import { loadOutline } from '../published/load.ts';

/**
 * The only sections that a staff member may see, or null for the whole course. The launch's limit
 * comes from custom fields, which staff may be able to edit, so the synced roster must agree.
 */
export async function sectionLimitFor(
  stored: StoredCourse,
  session: Session,
): Promise<SectionLimit> {
  const limit = await rosterLimitFor(stored, session);
  return limit?.filter((id) => isWithin(session.sectionLimit, id)) ?? session.sectionLimit;
}

async function rosterLimitFor(stored: StoredCourse, session: Session): Promise<SectionLimit> {
  const course = await loadOutline(stored);
  // Before the first sync there is nothing to see, and only the connection to protect.
  if (!course) return !stored.connection || stored.connection.userId === session.userId ? null : [];
  return sectionLimitOf(peopleById(course).get(session.userId));
}
