import { createHash } from 'node:crypto';
import type { Id } from '../../course/record.ts';
import type { SimCourse, SimLtiIds, User, World } from './types.ts';

export function newLtiIds(userId: Id): SimLtiIds {
  const hash = (kind: string): string =>
    createHash('sha1').update(`${kind}:${userId}`).digest('hex');
  return {
    subject: hash('sub').replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
    legacy: hash('user'),
  };
}

/** In a course that came with a merged account, a user keeps that account's ids. */
export function ltiIdsIn(course: SimCourse | null, user: User): SimLtiIds {
  return user.pastLtiIds.find(({ courseId }) => courseId === course?.id) ?? user.ltiIds;
}

/** The user whom an address names, by id or by an LTI id. Merged-away accounts are found too. */
export function userNamed(world: World, name: string): User | undefined {
  const [kind, value] = name.split(':');
  const users = [...world.users.values()];
  if (kind === 'lti_1_3_id') return users.find(({ ltiIds }) => ltiIds.subject === value);
  if (kind === 'lti_context_id') return users.find(({ ltiIds }) => ltiIds.legacy === value);
  return world.users.get(name);
}
