import type { Id } from '../course/record.ts';
import type { Assignee, Override } from './overrides.ts';
import type { Sync } from './reading.ts';
import { lacksGroups, readMemberIds } from './roster.ts';
import type { Roster } from './roster.ts';

interface Members {
  byId: Map<Id, Assignee>;
  /** The groups whose members cannot be read. */
  unreadIds: Set<Id>;
}

/**
 * Each student, with their groups among those that the overrides name. A differentiation tag can
 * tell of a disability, so it is read here and not kept as a group.
 */
export async function readMembers(
  sync: Sync,
  roster: Roster,
  overrides: Override[],
): Promise<Members> {
  const students = roster.people.filter(({ role }) => role === 'student');
  const byId = new Map(
    students.map(({ id, sectionIds }) => [id, { id, sectionIds, groupIds: new Set<Id>() }]),
  );
  const known = new Map(
    lacksGroups(roster) ? [] : roster.groups.map((group) => [group.id, group.memberIds]),
  );
  const unreadIds = new Set<Id>();
  await Promise.all(
    [...new Set(overrides.flatMap((each) => each.group_id ?? []))].map(async (groupId) => {
      const memberIds = known.get(groupId) ?? (await readMemberIds(sync, groupId));
      if (!memberIds) unreadIds.add(groupId);
      for (const memberId of memberIds ?? []) byId.get(memberId)?.groupIds.add(groupId);
    }),
  );
  return { byId, unreadIds };
}
