import type { Group, Id, Person } from '../course/record.ts';
import { readMemberIds } from './groups.ts';
import type { Assignee, Override } from './overrides.ts';
import type { CourseSource } from './source.ts';

/**
 * The members of the groups that are not on the roster, or null where they cannot be read. A
 * differentiation tag can tell of a disability, so it is read for this and not kept as a group.
 */
export type Tags = Map<Id, Id[] | null>;

/** The groups and tags that the overrides name. */
export function groupIdsIn(overrides: Override[]): Id[] {
  return [...new Set(overrides.flatMap((each) => each.group_id ?? []))];
}

export async function readTags(
  source: CourseSource,
  groups: Group[],
  overrides: Override[],
  read = readMemberIds,
): Promise<Tags> {
  const tagIds = groupIdsIn(overrides).filter((id) => !groups.some((group) => group.id === id));
  return new Map(
    await Promise.all(tagIds.map(async (id) => [id, await read(source, id)] as const)),
  );
}

/** Each of the people, with whatever an override can name them by. */
export function assigneesOf(people: Person[], groups: Group[], tags: Tags): Map<Id, Assignee> {
  const byId = new Map(
    people.map(({ id, sectionIds }) => [id, { id, sectionIds, groupIds: new Set<Id>() }]),
  );
  const all = [...groups.map(({ id, memberIds }) => [id, memberIds] as const), ...tags];
  for (const [groupId, memberIds] of all)
    for (const memberId of memberIds ?? []) byId.get(memberId)?.groupIds.add(groupId);
  return byId;
}
