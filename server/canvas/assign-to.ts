import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { unlessRefused } from './errors.ts';
import { flag, id, listOf, optionalId, optionalTime, time } from './fields.ts';
import type { Sync } from './reading.ts';
import type { TopicRow } from './topic-list.ts';

const overrideRow = z.object({
  /** Null for a section-specific topic's sections, which Canvas lists among the overrides. */
  id: optionalId,
  context_module_id: optionalId,
  student_ids: listOf(id).transform((ids) => new Set(ids)),
  course_section_id: optionalId,
  group_id: optionalId,
  course_id: optionalId,
  unassign_item: flag,
  // An absent date is not overridden. Null overrides it with no date.
  due_at: time.nullish(),
  unlock_at: time.nullish(),
  lock_at: time.nullish(),
});

const assignToReply = z.object({
  due_at: optionalTime,
  unlock_at: optionalTime,
  lock_at: optionalTime,
  only_visible_to_overrides: z.boolean(),
  visible_to_everyone: z.boolean(),
  overrides: z.array(overrideRow),
});

type Override = z.infer<typeof overrideRow>;

/** Canvas's "Assign To" tray for one topic, with the overrides of its modules and its sections. */
export type AssignTo = z.infer<typeof assignToReply>;

/** Whatever an override can name a student by. */
export interface Member {
  id: Id;
  sectionIds: Id[];
  groupIds: Set<Id>;
}

export interface Dates {
  dueAt: Time | null;
  opensAt: Time | null;
  closesAt: Time | null;
}

/** Null when Canvas refuses. */
export async function readAssignTo(
  { client, courseId }: Sync,
  topicId: Id,
): Promise<AssignTo | null> {
  const pages = await unlessRefused(
    client.pages({ route: 'topicDates', ids: [courseId, topicId] }, assignToReply),
  );
  return pages?.[0] ? { ...pages[0], overrides: pages.flatMap((page) => page.overrides) } : null;
}

/** A topic that a group opened for itself has dates, but no tray. */
export function assignedToAll(row: TopicRow): AssignTo {
  const dates = { due_at: null, unlock_at: null, lock_at: row.lock_at };
  return { ...dates, only_visible_to_overrides: false, visible_to_everyone: true, overrides: [] };
}

/** False when Canvas says that it is restricted and shows no rule that would restrict it. */
export function isExplained({
  visible_to_everyone,
  only_visible_to_overrides,
  overrides,
}: AssignTo): boolean {
  return visible_to_everyone || only_visible_to_overrides || overrides.length > 0;
}

/** A lower rank wins. Null when the override is not for them. */
function rankOf(override: Override, member: Member): number | null {
  const { student_ids, course_section_id, group_id, course_id } = override;
  if (student_ids.has(member.id)) return 0;
  if (course_section_id !== null && member.sectionIds.includes(course_section_id)) return 1;
  if (group_id !== null && member.groupIds.has(group_id)) return 1;
  return course_id === null ? null : 2;
}

export function isInModule({ overrides }: AssignTo, moduleId: Id, member: Member): boolean {
  const ofModule = overrides.filter((override) => override.context_module_id === moduleId);
  return ofModule.length === 0 || ofModule.some((override) => rankOf(override, member) !== null);
}

function isInSections({ overrides }: AssignTo, row: TopicRow, member: Member): boolean {
  if (!row.is_section_specific) return true;
  const sectionIds =
    row.sections?.map((section) => section.id) ??
    overrides.flatMap((override) =>
      override.id === null ? (override.course_section_id ?? []) : [],
    );
  return sectionIds.some((sectionId) => member.sectionIds.includes(sectionId));
}

/** A student's own dates, or null if the topic is not assigned to them. Modules apart. */
export function datesFor(
  assignTo: AssignTo,
  row: TopicRow,
  member: Member,
  now: Time,
): Dates | null {
  if (!isInSections(assignTo, row, member)) return null;
  const ranks: Override[][] = [[], [], []];
  for (const override of assignTo.overrides) {
    const isOwn = override.id !== null && override.context_module_id === null;
    ranks[(isOwn ? rankOf(override, member) : null) ?? -1]?.push(override);
  }
  const deciding = ranks.find((overrides) => overrides.length > 0);
  if (deciding ? deciding.some((each) => each.unassign_item) : assignTo.only_visible_to_overrides)
    return null;

  const lenient = (key: 'due_at' | 'unlock_at' | 'lock_at', among: Override[][]): Time | null => {
    const given = among
      .map((overrides) => overrides.map((each) => each[key]).filter((at) => at !== undefined))
      .find((times) => times.length > 0);
    if (!given) return assignTo[key];
    if (!given.every((at) => at !== null)) return null;
    return key === 'unlock_at' ? Math.min(...given) : Math.max(...given);
  };
  // In Canvas an override that has closed no longer lends its opening date, which can shut a topic.
  const unexpired = ranks.map((overrides) =>
    overrides.filter((each) => (each.lock_at ?? Infinity) > now),
  );
  const [openedAt, opensAt] = [lenient('unlock_at', ranks), lenient('unlock_at', unexpired)];
  const isPast = (at: Time | null): boolean => (at ?? now) <= now;
  return {
    dueAt: lenient('due_at', ranks),
    opensAt:
      (isPast(openedAt) && isPast(opensAt) ? openedAt : opensAt) ?? fallbackOpening(assignTo, row),
    closesAt: lenient('lock_at', ranks),
  };
}

/** An older ungraded topic has its opening date only in the list, and no override lifts it. */
function fallbackOpening({ unlock_at }: AssignTo, row: TopicRow): Time | null {
  return row.assignment_id === null && unlock_at === null ? row.delayed_post_at : null;
}
