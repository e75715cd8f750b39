import { group } from 'd3-array';
import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import type { Duty, Id, Topic } from './record.ts';

const dutiesByStudent = memo(({ duties }: CoursePart) => group(duties, (duty) => duty.studentId));

/** What a student owes on a topic. Undefined where it is not graded, or submissions are unread. */
export function dutyOf(
  course: CoursePart,
  { assignmentId }: Topic,
  studentId: Id,
): Duty | undefined {
  if (assignmentId === null) return undefined;
  return dutiesByStudent(course)
    .get(studentId)
    ?.find((duty) => duty.assignmentId === assignmentId);
}
