import { group } from 'd3-array';
import { derived } from './course.ts';
import type { Course } from './course.ts';
import type { Id } from './record.ts';

const groupsByMember = derived((course) =>
  group(
    course.groups.flatMap(({ id, memberIds }) => memberIds.map((memberId) => ({ id, memberId }))),
    ({ memberId }) => memberId,
  ),
);

/** A student's groups, after null for the class as a whole. */
export function groupIdsOf(course: Course, studentId: Id): (Id | null)[] {
  return [null, ...(groupsByMember(course).get(studentId) ?? []).map(({ id }) => id)];
}
