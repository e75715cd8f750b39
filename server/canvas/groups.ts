import { z } from 'zod';
import { compareIds } from '../course/people.ts';
import type { Group, Id } from '../course/record.ts';
import { unlessUnread } from './errors.ts';
import { id, optionalId, orElse, text } from './fields.ts';
import { readListing } from './lists.ts';
import type { Listing } from './lists.ts';
import type { CourseSource } from './source.ts';

export const groupRow = z.object({
  id,
  name: text,
  group_category_id: optionalId,
  members_count: orElse(z.number(), null),
  /** Null when the key drops include parameters. */
  users: orElse(z.array(z.object({ id })), null),
});

export const membershipRow = z.object({ user_id: id });

/** The groups whose members could be read. */
export async function readGroups(source: CourseSource): Promise<Listing<Group>> {
  const call = { route: 'groups' as const, ids: [source.courseId], query: { include: ['users'] } };
  const { rows, isWhole } = await readListing(source.client, call, groupRow);
  const groups = await Promise.all(
    rows.map(async (row) => {
      // `users` stops at 1,000, and can hold people who only asked to join, or lack inactive ones.
      const memberIds =
        row.users?.length === row.members_count
          ? row.users.map((user) => user.id).sort(compareIds)
          : await readMemberIds(source, row.id);
      return (
        memberIds && { id: row.id, name: row.name, setId: row.group_category_id ?? '', memberIds }
      );
    }),
  );
  return {
    rows: groups.filter((each) => each !== null),
    isWhole: isWhole && !groups.includes(null),
  };
}

/** Serves differentiation tags too. Null when they cannot be read. */
export async function readMemberIds({ client }: CourseSource, groupId: Id): Promise<Id[] | null> {
  const query = { filter_states: ['accepted'] };
  const rows = await unlessUnread(
    client.list({ route: 'groupMemberships', ids: [groupId], query }, membershipRow),
  );
  return rows?.map((row) => row.user_id).sort(compareIds) ?? null;
}
