import type { Request, Response } from 'express';
import type { Id } from '../../../course/record.ts';
import { hasPermission, isMember, isStaff } from '../../world/access.ts';
import { groupsOf } from '../../world/roster.ts';
import type { Permission, SimCourse, SimGroup } from '../../world/types.ts';
import type { School } from '../school.ts';
import { found, notFound, Refusal } from './refusal.ts';

/** One authenticated REST request. */
export interface Call {
  school: School;
  req: Request;
  res: Response;
  userId: Id;
  query: URLSearchParams;
  includes: string[];
}

/** Keyed by verb and route, spelled as in Canvas's scopes. A handler returns the body. */
export type Endpoints = Record<string, (call: Call) => unknown>;

export function pathValue({ req }: Call, name: string): string {
  return String(req.params[name] ?? '');
}

export function forbidden({ school }: Call): Refusal {
  return new Refusal(school.behaviour.forbiddenStatus, {
    status: 'unauthorized',
    errors: [{ message: 'user not authorized to perform that action' }],
  });
}

export function demand(call: Call, course: SimCourse, permission: Permission): void {
  if (!hasPermission(course, call.userId, permission)) throw forbidden(call);
}

export function courseOf(call: Call, name = 'course_id'): SimCourse {
  const course = found(call.school.world.courses.find(({ id }) => id === pathValue(call, name)));
  if (!isMember(course, call.userId)) throw forbidden(call);
  return course;
}

export function groupOf(call: Call): { course: SimCourse; group: SimGroup } {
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
export function contextOf(call: Call): { course: SimCourse; group: SimGroup | null } {
  return pathValue(call, 'group_id') ? groupOf(call) : { course: courseOf(call), group: null };
}

/** Serves each route under both `/courses/:course_id` and `/groups/:group_id`. */
export function inBothContexts(endpoints: Endpoints): Endpoints {
  return Object.fromEntries(
    Object.entries(endpoints).flatMap(([route, handler]) => [
      [`GET /courses/:course_id${route}`, handler],
      [`GET /groups/:group_id${route}`, handler],
    ]),
  );
}
