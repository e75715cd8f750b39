import type { Request, Response } from 'express';
import type { Id } from '../../../course/record.ts';
import { hasPermission, isMember, isStaff } from '../../world/access.ts';
import { groupsOf } from '../../world/roster.ts';
import type { Permission, SimCourse, SimGroup } from '../../world/types.ts';
import { contextIdOf } from '../school.ts';
import type { SimSchool } from '../school.ts';
import { found, notFound, SimRefusal } from './refusal.ts';

/** One authenticated REST request. */
export interface ApiCall {
  school: SimSchool;
  req: Request;
  res: Response;
  userId: Id;
  query: URLSearchParams;
  includes: string[];
}

/** Keyed by verb and route, spelled as in Canvas's scopes. A handler returns the body. */
export type ApiHandlers = Record<string, (call: ApiCall) => unknown>;

export function pathValue({ req }: ApiCall, name: string): string {
  return String(req.params[name] ?? '');
}

export function forbidden({ school }: ApiCall): SimRefusal {
  return new SimRefusal(school.behaviour.forbiddenStatus, {
    status: 'unauthorized',
    errors: [{ message: 'user not authorized to perform that action' }],
  });
}

export function demand(call: ApiCall, course: SimCourse, permission: Permission): void {
  if (!hasPermission(course, call.userId, permission)) throw forbidden(call);
}

export function courseOf(call: ApiCall, name = 'course_id'): SimCourse {
  const named = pathValue(call, name);
  const course = found(
    call.school.world.courses.find(
      (each) => each.id === named || `lti_context_id:${contextIdOf(each)}` === named,
    ),
  );
  if (!isMember(course, call.userId)) throw forbidden(call);
  return course;
}

export function groupOf(call: ApiCall): { course: SimCourse; group: SimGroup } {
  const groupId = pathValue(call, 'group_id');
  for (const course of call.school.world.courses) {
    const group = groupsOf(course).find(({ id }) => id === groupId);
    if (!group) continue;
    if (!isStaff(course, call.userId) && !group.memberIds.has(call.userId)) throw forbidden(call);
    return { course, group };
  }
  throw notFound();
}

/** Topics and pages belong to a course or to one of its groups. */
export function contextOf(call: ApiCall): { course: SimCourse; group: SimGroup | null } {
  return pathValue(call, 'group_id') ? groupOf(call) : { course: courseOf(call), group: null };
}

/** Serves each route under both `/courses/:course_id` and `/groups/:group_id`. */
export function inBothContexts(endpoints: ApiHandlers): ApiHandlers {
  return Object.fromEntries(
    Object.entries(endpoints).flatMap(([route, handler]) => [
      [`GET /courses/:course_id${route}`, handler],
      [`GET /groups/:group_id${route}`, handler],
    ]),
  );
}
