import { hasPermission } from '../../world/access.ts';
import { localId } from '../../world/world.ts';
import { courseOf, demand, groupOf } from './call.ts';
import type { ApiHandlers } from './call.ts';
import { userJson } from './json.ts';
import { numberedPage } from './paging.ts';

export const groupEndpoints: ApiHandlers = {
  'GET /courses/:course_id/groups'(call) {
    const course = courseOf(call);
    const state = call.query.get('collaboration_state') ?? 'collaborative';
    if (state === 'non_collaborative') demand(call, course, 'manage_tags_manage');
    const seesTags = hasPermission(course, call.userId, 'manage_tags_manage');
    const rows = course.groupSets
      .filter(({ tags }) =>
        tags ? seesTags && state !== 'collaborative' : state !== 'non_collaborative',
      )
      .flatMap(({ groups, tags }) => groups.map((group) => ({ ...group, tags })));
    return numberedPage(call, rows).map(({ id, name, setId, memberIds, tags }) => ({
      id,
      name,
      description: null,
      group_category_id: setId,
      members_count: memberIds.size,
      context_type: 'Course',
      context_name: course.name,
      course_id: course.id,
      max_membership: null,
      join_level: 'invitation_only',
      leader: null,
      role: null,
      concluded: false,
      non_collaborative: tags,
      ...(call.includes.includes('users') && {
        users: [...memberIds].map((userId) => userJson(course.world, userId)),
      }),
    }));
  },

  'GET /groups/:group_id/memberships'(call) {
    const { course, group } = groupOf(call);
    if (course.groupSets.some(({ id, tags }) => tags && id === group.setId))
      demand(call, course, 'manage_tags_manage');
    return numberedPage(call, [...group.memberIds]).map((userId) => ({
      id: `${localId(group.id)}${localId(userId)}`,
      group_id: group.id,
      user_id: userId,
      workflow_state: 'accepted',
      moderator: false,
    }));
  },
};
