// What flags read of the requirements that staff have set.
import { mean } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { discussionsOf } from '../../course/discussions.ts';
import type { Discussion } from '../../course/discussions.ts';
import { memo } from '../../course/memo.ts';
import { isStudent, studentsOf } from '../../course/people.ts';
import { progressOf } from '../../course/progress.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { requirementOf } from '../../course/requirements.ts';
import { postsByTopic } from '../../course/threads.ts';
import { isSilentGroupTopic } from './owed.ts';
import { STEADY } from './thresholds.ts';

/** The latest required discussions in which the class's first deadline has passed, oldest first. */
export const discussionsDue = memo((course: Course): Discussion[] =>
  discussionsOf(course)
    .filter((discussion) => {
      const requirement = requirementOf(course, discussion);
      return (requirement?.firstPostDueAt ?? requirement?.repliesDueAt ?? Infinity) <= course.asOf;
    })
    .slice(-STEADY.cycles - 1),
);

/** Null where they are not held to it. A silent group is flagged once, in its members' place. */
function heldTo(course: Course, discussion: Discussion, studentId: Id): Progress | null {
  const progress = progressOf(course, discussion, studentId);
  return progress?.exemption === null && !isSilentGroupTopic(course, progress.topic)
    ? progress
    : null;
}

/** A student's progress on each of `discussionsDue` that they are held to. */
export function progressDue(course: Course, studentId: Id): Progress[] {
  return discussionsDue(course).flatMap((one) => heldTo(course, one, studentId) ?? []);
}

/** The share of those held to a discussion who have missed one of its steps. */
export const shareMissing = memo(
  (course: Course, discussionId: Id, step: 'firstPost' | 'replies'): number => {
    const discussion = discussionsDue(course).find(({ id }) => id === discussionId)!;
    const held = studentsOf(course).flatMap(({ id }) => heldTo(course, discussion, id) ?? []);
    return mean(held, (progress) => Number(progress[step].state === 'missed')) ?? 0;
  },
);

/** False where too few classmates posted for the student to make their replies. */
export function hadEnoughToAnswer(course: Course, studentId: Id, progress: Progress): boolean {
  const posts = postsByTopic(course).get(progress.topic.id) ?? [];
  const others = posts.filter(
    ({ authorId }) => authorId !== studentId && isStudent(course, authorId),
  );
  return others.length >= progress.replies.required;
}
