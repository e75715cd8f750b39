import { max } from 'd3-array';
import type { Assignment, CourseEvent, Deadlines, Duty, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { assignmentDatesFor } from '../world/access.ts';
import { datesFor } from '../world/assigning.ts';
import { submissionOf } from '../world/coursework.ts';
import { enrolmentsOf, groupsInSet, idsWithRole } from '../world/roster.ts';
import type { SimAssignment, SimCourse, Submission } from '../world/types.ts';

const publishedIn = ({ assignments }: SimCourse): SimAssignment[] =>
  assignments.filter(({ published }) => published);

export function trueAssignments(course: SimCourse): Assignment[] {
  return publishedIn(course).map((assignment) => ({
    id: assignment.id,
    title: assignment.name,
    dueAt: lastOf(trueDeadlines(assignment)) ?? assignment.assigning.dueAt,
    takesText: assignment.submissionType === 'online_text_entry',
  }));
}

/** The checkpoints' dates for a student, or for anyone whom no override names. */
export function trueDeadlines(assignment: SimAssignment, studentId?: Id): Deadlines | undefined {
  const [firstPostDueAt = null, repliesDueAt = null] = (assignment.checkpoints ?? []).map(
    (each) => (studentId ? datesFor(assignment.course, each, studentId) : each)?.dueAt,
  );
  return assignment.checkpoints && { firstPostDueAt, repliesDueAt };
}

export function lastOf(deadlines: Deadlines | undefined): Time | undefined {
  return max([deadlines?.firstPostDueAt, deadlines?.repliesDueAt], (at) => at);
}

export function trueDuties(course: SimCourse): Duty[] {
  const studentIds = idsWithRole(course, 'student');
  return publishedIn(course).flatMap((assignment) =>
    studentIds.flatMap((studentId) => {
      const dates = assignmentDatesFor(assignment, studentId);
      if (!dates) return [];
      const { excused, submittedAt } = submissionOf(assignment, studentId);
      const checkpoints = trueDeadlines(assignment, studentId);
      const owed = {
        dueAt: lastOf(checkpoints) ?? dates.dueAt,
        ...(checkpoints && { checkpoints }),
      };
      return { studentId, assignmentId: assignment.id, ...owed, excused, submittedAt };
    }),
  );
}

/** Submissions, classmates' comments on them, and page edits. */
export function trueWorkEvents(course: SimCourse): CourseEvent[] {
  const handedIn = publishedIn(course)
    .filter(({ submissionType }) => submissionType !== 'discussion_topic')
    .flatMap((assignment) =>
      [...assignment.submissions.values()].flatMap((each) => submissionEvents(assignment, each)),
    );
  const edits = course.pages.flatMap(({ id, revisions }) =>
    revisions.flatMap(({ editorId, at }) =>
      editorId !== null && isStudent(course, editorId)
        ? { actorId: editorId, action: 'edit_page', at, assetId: `page-${id}` }
        : [],
    ),
  );
  return [...handedIn, ...edits];
}

function isStudent(course: SimCourse, id: Id): boolean {
  return enrolmentsOf(course, id).some(({ role }) => role === 'student');
}

function submissionEvents(assignment: SimAssignment, submission: Submission): CourseEvent[] {
  const { course, groupSetId, peerReviews } = assignment;
  const { userId, submittedAt, comments } = submission;
  if (submittedAt === null) return [];
  const group = groupsInSet(course, groupSetId).find(({ memberIds }) => memberIds.has(userId));
  const assetId = `submission-${assignment.id}-${group?.id ?? userId}`;
  const ownerIds = [...(group?.memberIds ?? [userId])];
  const events: CourseEvent[] = [
    { actorId: userId, action: 'submit_assignment', at: submittedAt, assetId },
  ];
  for (const { authorId, createdAt: at } of comments) {
    if (ownerIds.includes(authorId) || !isStudent(course, authorId)) continue;
    if (peerReviews !== 'named') continue;
    events.push({ actorId: userId, action: 'get_asset_comment', at, assetId });
    // Each member of a group holds a copy of the one comment.
    if (userId === ownerIds[0])
      events.push({ actorId: authorId, action: 'asset_comment', at, assetId });
  }
  for (const [actorId, at] of peerReviews === 'named' ? (submission.assessments ?? []) : []) {
    if (at === null || comments.some(({ authorId }) => authorId === actorId)) continue;
    events.push({ actorId, action: 'asset_comment', at, assetId });
    for (const ownerId of ownerIds)
      events.push({ actorId: ownerId, action: 'get_asset_comment', at, assetId });
  }
  return events;
}
