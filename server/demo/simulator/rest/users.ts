import { ltiIdsIn } from '../../world/lti-ids.ts';
import { userOf } from '../../world/world.ts';
import { listOf } from '../parameters.ts';
import { courseOf } from './call.ts';
import type { ApiHandlers } from './call.ts';
import { userJson } from './json.ts';
import { numberedPage } from './paging.ts';
import { visibleEnrolments } from './roster.ts';

export const userEndpoints: ApiHandlers = {
  'GET /courses/:course_id/users'(call) {
    const course = courseOf(call);
    const asked = listOf(call.query, 'user_ids');
    const [types, named] = [
      listOf(call.query, 'enrollment_type'),
      listOf(call.query, 'enrollment_state'),
    ];
    const states = named.length > 0 ? named : ['active', 'invited'];
    const ids = visibleEnrolments(call, course)
      .filter(({ state }) => states.includes(state))
      .filter(({ role }) => (types.length > 0 ? types.includes(role) : role !== 'test-student'))
      .map(({ userId }) => userId)
      .filter((id) => asked.length === 0 || asked.includes(id));
    return numberedPage(call, [...new Set(ids)]).map((id) => ({
      ...userJson(course.world, id),
      // Whatever its name says, this is the LTI 1.1 id.
      ...(call.includes.includes('lti_id') && {
        lti_id: ltiIdsIn(course, userOf(course.world, id)).legacy,
      }),
    }));
  },
};
