import { hasPermission } from '../../world/access.ts';
import { localId } from '../../world/world.ts';
import { courseOf, pathValue } from './call.ts';
import type { ApiHandlers } from './call.ts';
import { found } from './refusal.ts';

export const peerReviewEndpoints: ApiHandlers = {
  // It has no pages and no times. Without the right, a caller silently gets only their own.
  'GET /courses/:course_id/assignments/:assignment_id/peer_reviews'(call) {
    const course = courseOf(call);
    const { submissions } = found(
      course.assignments.find(({ id }) => id === pathValue(call, 'assignment_id')),
    );
    const seesAll = hasPermission(course, call.userId, 'view_all_grades');
    return [...submissions.values()]
      .filter(({ userId }) => seesAll || userId === call.userId)
      .flatMap(({ id, userId, assessments = [], comments }) =>
        [...assessments].map(([assessorId, savedAt]) => {
          const isDone = savedAt !== null || comments.some((each) => each.authorId === assessorId);
          return {
            id: `${localId(userId)}${localId(assessorId)}`,
            user_id: userId,
            assessor_id: assessorId,
            asset_id: id,
            asset_type: 'Submission',
            workflow_state: isDone ? 'completed' : 'assigned',
          };
        }),
      );
  },
};
