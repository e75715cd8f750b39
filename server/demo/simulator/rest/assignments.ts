import { compareIds } from '../../../course/people.ts';
import type { Id } from '../../../course/record.ts';
import { assignmentDatesFor, isStaff } from '../../world/access.ts';
import { submissionOf } from '../../world/coursework.ts';
import { groupsInSet } from '../../world/roster.ts';
import type { SimDates, SimAssignment, SimCourse, Submission } from '../../world/types.ts';
import { userOf } from '../../world/world.ts';
import { listOf } from '../parameters.ts';
import { courseOf, demand, forbidden } from './call.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { displayUser, iso, toHtml } from './json.ts';
import { checkpointsJson, datesJson } from './overrides.ts';
import { bookmarkPage, numberedPage, padded } from './paging.ts';
import { visibleEnrolments } from './roster.ts';

export const assignmentEndpoints: ApiHandlers = {
  'GET /courses/:course_id/assignments'(call) {
    const course = courseOf(call);
    const rows = course.assignments.filter(
      (each) => isStaff(course, call.userId) || assignmentDatesFor(each, call.userId),
    );
    return numberedPage(call, rows).map((assignment) => assignmentJson(call, assignment));
  },

  'GET /courses/:course_id/students/submissions'(call) {
    const course = courseOf(call);
    const asked = listOf(call.query, 'student_ids');
    const assignmentIds = listOf(call.query, 'assignment_ids');
    const assignments = course.assignments.filter(
      ({ id, published }) =>
        published && (assignmentIds.length === 0 || assignmentIds.includes(id)),
    );
    if (assignments.length < assignmentIds.length) throw forbidden(call);
    if (asked.length === 0) return submissionsPage(call, assignments, [call.userId]);
    demand(call, course, 'view_all_grades');
    const ids = studentIds(call, course).filter((id) => asked[0] === 'all' || asked.includes(id));
    return submissionsPage(call, assignments, ids);
  },
};

/** The Test Student has submissions too. */
function studentIds(call: ApiCall, course: SimCourse): Id[] {
  const rows = visibleEnrolments(call, course).filter(
    ({ role, state }) => ['student', 'test-student'].includes(role) && state !== 'deleted',
  );
  const onlyActive = call.query.get('enrollment_state') === 'active';
  const ids = rows.filter(({ state }) => !onlyActive || state === 'active').map((r) => r.userId);
  return [...new Set(ids)].sort((a, b) => a.length - b.length || compareIds(a, b));
}

function submissionsPage(call: ApiCall, assignments: SimAssignment[], userIds: Id[]): object[] {
  // Canvas filters by time before it pages, and by who is assigned afterwards.
  const isRecent = timeFilter(call);
  const rows = assignments.flatMap((assignment) =>
    userIds
      .filter((userId) => !isRecent || isRecent(submissionOf(assignment, userId)))
      .map((userId) => ({ assignment, userId })),
  );
  const page = bookmarkPage(call, rows, (row) => padded(row.assignment.id) + padded(row.userId));
  return page.flatMap(({ assignment, userId }) => {
    const dates = assignmentDatesFor(assignment, userId);
    return dates ? submissionJson(call, assignment, userId, dates) : [];
  });
}

function timeFilter({ query }: ApiCall): ((submission: Submission) => boolean) | null {
  const [submitted, graded] = [query.get('submitted_since'), query.get('graded_since')];
  if (submitted === null && graded === null) return null;
  const isSince = (since: string | null, at: number | null): boolean =>
    since === null || (at ?? -Infinity) > Date.parse(since);
  return ({ submittedAt, gradedAt }) =>
    isSince(submitted, submittedAt) && isSince(graded, gradedAt);
}

export function assignmentJson({ school, includes }: ApiCall, assignment: SimAssignment): object {
  const { id, course, assigning, submissionType, peerReviews } = assignment;
  return {
    id,
    name: assignment.name,
    course_id: course.id,
    created_at: iso(assignment.createdAt),
    updated_at: iso(assignment.updatedAt ?? assignment.createdAt),
    ...datesJson(assigning),
    ...(includes.includes('checkpoints') && { checkpoints: checkpointsJson(assignment) }),
    points_possible: 100,
    published: assignment.published,
    submission_types: [submissionType],
    // A group discussion's set is on its topic.
    group_category_id: submissionType === 'discussion_topic' ? null : assignment.groupSetId,
    peer_reviews: peerReviews !== null,
    anonymous_peer_reviews: peerReviews === 'anonymous',
    only_visible_to_overrides: assigning.onlyVisibleToOverrides,
    has_overrides: assigning.overrides.length > 0,
    has_submitted_submissions: [...assignment.submissions.values()].some(
      ({ submittedAt }) => submittedAt !== null,
    ),
    html_url: `${school.url}/courses/${course.id}/assignments/${id}`,
  };
}

function submissionJson(
  call: ApiCall,
  assignment: SimAssignment,
  userId: Id,
  dates: SimDates,
): object {
  const { course, submissionType, groupSetId } = assignment;
  const { world } = course;
  const submission = submissionOf(assignment, userId);
  const { id, submittedAt, gradedAt, text, excused, score, comments } = submission;
  const submitted = submittedAt !== null;
  const overdue = !excused && (submittedAt ?? world.clock.now()) > (dates.dueAt ?? Infinity);
  const group = groupsInSet(course, groupSetId).find(({ memberIds }) => memberIds.has(userId));
  const graded = gradedAt !== null;
  return {
    id,
    assignment_id: assignment.id,
    user_id: userId,
    workflow_state: graded ? 'graded' : submitted ? 'submitted' : 'unsubmitted',
    submission_type: submitted ? submissionType : null,
    submitted_at: iso(submittedAt),
    graded_at: iso(gradedAt),
    cached_due_date: iso(dates.dueAt),
    attempt: submitted ? 1 : null,
    score,
    grade: score === null ? null : String(score),
    late: overdue && submitted,
    missing: overdue && !submitted,
    excused,
    body: text === null ? null : toHtml(world, text),
    ...(call.includes.includes('group') && {
      group: submitted && group ? { id: group.id, name: group.name } : { id: null, name: null },
    }),
    ...(call.includes.includes('submission_comments') && {
      submission_comments: comments.map((comment) => ({
        id: comment.id,
        author_id: comment.authorId,
        author_name: userOf(world, comment.authorId).name,
        author: displayUser(call.school, comment.authorId),
        comment: comment.text,
        created_at: iso(comment.createdAt),
        edited_at: null,
        attempt: 1,
      })),
    }),
  };
}
