import { group } from 'd3-array';
import type { CourseOutline } from './course.ts';
import { memo } from './memo.ts';
import type { Id } from './record.ts';

const groupsByMember = memo((course: CourseOutline) =>
  group(
    course.groups.flatMap(({ id, memberIds }) => memberIds.map((memberId) => ({ id, memberId }))),
    ({ memberId }) => memberId,
  ),
);

/** A student's groups, after null for the class as a whole. */
export function groupIdsOf(course: CourseOutline, studentId: Id): (Id | null)[] {
  return [null, ...(groupsByMember(course).get(studentId) ?? []).map(({ id }) => id)];
}
