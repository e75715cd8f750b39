import { rollup } from 'd3-array';
import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import type { Duty, Id, Topic } from './record.ts';

const dutiesOf = memo((course: CoursePart) =>
  rollup(
    course.duties,
    ([duty]) => duty,
    (duty) => duty.studentId,
    (duty) => duty.assignmentId,
  ),
);

/** What a student owes on a topic. Undefined where it is not graded, or submissions are unread. */
export function dutyOf(
  course: CoursePart,
  { assignmentId }: Topic,
  studentId: Id,
): Duty | undefined {
  return assignmentId === null ? undefined : dutiesOf(course).get(studentId)?.get(assignmentId);
}
