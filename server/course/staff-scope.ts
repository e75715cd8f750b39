import type { CourseOutline } from './course.ts';
import { peopleById } from './people.ts';
import type { Id, Person } from './record.ts';

/** The only sections that a staff member may see. Null is the whole course, and none is nobody. */
export type SectionLimit = Id[] | null;

/** What the roster lets someone see. */
export function sectionLimitOf(person: Person | undefined): SectionLimit {
  return person?.teaches === 'course' ? null : (person?.teaches ?? []);
}

export function isWithin(limit: SectionLimit, sectionId: Id): boolean {
  return limit?.includes(sectionId) ?? true;
}

/** Whether staff with this limit may learn of a person at all. */
export function mayViewPerson(course: CourseOutline, limit: SectionLimit, id: Id | null): boolean {
  if (limit === null) return true;
  const person = id === null ? undefined : peopleById(course).get(id);
  if (!person) return false;
  return person.role === 'staff' || person.sectionIds.some((one) => isWithin(limit, one));
}
