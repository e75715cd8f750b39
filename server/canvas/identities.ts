// Canvas signs a launch's LTI ids, but sends its REST ids only in custom fields, which whoever
// manages an install can edit. The REST API says which belong together.
import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { CanvasClient } from './client.ts';
import { isCanvasError, unlessRefused } from './errors.ts';
import { id, orElse } from './fields.ts';

/** The signed ids of one person: in LTI 1.3, and in LTI 1.1 if the launch has it. */
export interface LtiIds {
  subject: string;
  legacyId: string | null;
}

export const userRow = z.object({ id, lti_id: orElse(z.string(), null) });

/**
 * The LTI 1.1 id of everyone in the course, or of these users. Canvas makes one at a person's first
 * launch of any tool. Empty for a token that may not list them.
 */
export async function readLegacyIds(
  client: CanvasClient,
  courseId: Id,
  userIds: Id[] = [],
): Promise<Map<Id, string>> {
  const query = { include: ['lti_id'], user_ids: userIds };
  const rows = await unlessRefused(
    client.list({ route: 'users', ids: [courseId], query }, userRow),
  );
  return new Map(rows?.flatMap((row) => (row.lti_id ? [[row.id, row.lti_id] as const] : [])));
}

/**
 * Who in the course has these ids, or null. `users/:id` would tell only an account's admins. After
 * a merge, `subject` may name the account that is gone, while the other id names the survivor.
 */
export async function lookUpUser(
  client: CanvasClient,
  courseId: Id,
  { subject, legacyId }: LtiIds,
): Promise<Id | null> {
  const names = [`lti_1_3_id:${subject}`, ...(legacyId ? [`lti_context_id:${legacyId}`] : [])];
  for (const name of names) {
    const userId = await enrolledUser(client, courseId, name);
    if (userId !== null) return userId;
  }
  return null;
}

/** Whose token it is, if they are in the course. */
export function lookUpGrantor(client: CanvasClient, courseId: Id): Promise<Id | null> {
  return enrolledUser(client, courseId, 'self');
}

async function enrolledUser(client: CanvasClient, courseId: Id, name: string): Promise<Id | null> {
  try {
    const [row] = await client.get(
      { route: 'enrollments', ids: [courseId], query: { user_id: name } },
      z.array(z.object({ user_id: id })),
    );
    return row?.user_id ?? null;
  } catch (error) {
    if (isCanvasError(error, 'missing')) return null;
    throw error;
  }
}

/** The course that has this LTI id. */
export async function lookUpCourse(client: CanvasClient, contextId: string): Promise<Id> {
  const ids = [`lti_context_id:${contextId}`];
  return (await client.get({ route: 'course', ids }, z.object({ id }))).id;
}
