import type { CourseOutline } from './course.ts';
import { memo } from './memo.ts';
import type { Id, Person } from './record.ts';

export function isEnrolled(person: Person): boolean {
  return person.enrolments.at(-1)?.to === null;
}

export function isEnrolledStudent(person: Person): boolean {
  return person.role === 'student' && isEnrolled(person);
}

/**
 * Whether someone with these roles in a course is one of its students. A TA who also studies is a
 * classmate of the people on the list, and so a student throughout. A teacher never is.
 */
export function studies(holds: Record<'student' | 'ta' | 'teacher', boolean>): boolean {
  return holds.student && (holds.ta || !holds.teacher);
}

/** Orders ids the same way in every locale. */
export function compareIds(a: Id, b: Id): number {
  return a < b ? -1 : Number(a > b);
}

/** Canvas numbers things as they are made. */
export function oldestFirst(a: { id: Id }, b: { id: Id }): number {
  return a.id.length - b.id.length || compareIds(a.id, b.id);
}

/** It is kept with the list, which an outline shares with every part that is loaded for it. */
export const indexById = memo(
  <Row extends { id: Id }>(rows: Row[]): Map<Id, Row> => new Map(rows.map((row) => [row.id, row])),
);

/** Everyone, staff and dropped students included. */
export function peopleById({ people }: CourseOutline): Map<Id, Person> {
  return indexById(people);
}

/** Every student, the dropped included, ordered by id. */
export const everyStudentOf = memo((course: CourseOutline): Person[] =>
  course.people.filter(({ role }) => role === 'student').sort((a, b) => compareIds(a.id, b.id)),
);

/** The students on every list and in every norm, ordered by id. */
export const studentsOf = memo((course: CourseOutline): Person[] =>
  everyStudentOf(course).filter(isEnrolled),
);

/** True for dropped students too: the ties that they gave classmates are kept. */
export function isStudent(course: CourseOutline, id: Id | null): id is Id {
  return id !== null && peopleById(course).get(id)?.role === 'student';
}
