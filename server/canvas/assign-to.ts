import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { unlessUnread } from './errors.ts';
import { listOf, optionalTime, timeOrNull } from './fields.ts';
import {
  checkpointRow,
  lastCheckpointAt,
  lenientDate,
  overrideRow,
  rankOf,
  ranksFor,
} from './overrides.ts';
import type { Assignee, Override } from './overrides.ts';
import type { CourseSource } from './source.ts';
import type { CanvasTopic } from './topic-list.ts';

export const assignToReply = z.object({
  due_at: optionalTime,
  unlock_at: timeOrNull,
  lock_at: timeOrNull,
  only_visible_to_overrides: z.boolean(),
  visible_to_everyone: z.boolean(),
  overrides: z.array(overrideRow),
  checkpoints: listOf(checkpointRow),
});

/** Canvas's "Assign To" tray for one topic, with the overrides of its modules and its sections. */
export type AssignTo = z.infer<typeof assignToReply>;

export interface AssignedDates {
  dueAt: Time | null;
  opensAt: Time | null;
  closesAt: Time | null;
}

/** Null when it cannot be read. */
export async function readAssignTo(
  { client, courseId }: CourseSource,
  topicId: Id,
): Promise<AssignTo | null> {
  const pages = await unlessUnread(
    client.pages({ route: 'topicDates', ids: [courseId, topicId] }, assignToReply),
  );
  return pages?.[0] ? { ...pages[0], overrides: pages.flatMap((page) => page.overrides) } : null;
}

/** A topic that a group opened for itself has dates, but no tray. */
export function assignedToAll(row: CanvasTopic): AssignTo {
  const dates = { due_at: null, unlock_at: null, lock_at: row.lock_at, checkpoints: [] };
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

export function isInModule({ overrides }: AssignTo, moduleId: Id, member: Assignee): boolean {
  const ofModule = overrides.filter((override) => override.context_module_id === moduleId);
  return ofModule.length === 0 || ofModule.some((override) => rankOf(override, member) !== null);
}

/** Whether the topic is theirs without an override of its own: through a module, or as everyone's. */
function isInherited(assignTo: AssignTo, moduleIds: Id[], member: Assignee): boolean {
  const ofModules = assignTo.overrides.filter((each) => each.context_module_id !== null);
  if (ofModules.some((override) => rankOf(override, member) !== null)) return true;
  const isFree = (id: Id): boolean => !ofModules.some((each) => each.context_module_id === id);
  return !assignTo.only_visible_to_overrides && (ofModules.length === 0 || moduleIds.some(isFree));
}

/** The sections of a section-specific topic. Null for any other. */
export function sectionIdsOf({ overrides }: AssignTo, row: CanvasTopic): Id[] | null {
  const inTray = overrides.flatMap((each) =>
    each.id === null ? (each.course_section_id ?? []) : [],
  );
  if (!row.is_section_specific && inTray.length === 0) return null;
  return row.sections?.map((section) => section.id) ?? inTray;
}

/**
 * A student's own dates, or null if the topic is not assigned to them. It is assigned to those whom
 * its own overrides name, together with those whom its modules' overrides name.
 */
export function datesFor(
  assignTo: AssignTo,
  row: CanvasTopic,
  moduleIds: Id[],
  member: Assignee,
  now: Time,
): AssignedDates | null {
  if (sectionIdsOf(assignTo, row)?.every((id) => !member.sectionIds.includes(id))) return null;
  const ranks = ranksFor(assignTo.overrides, member);
  const deciding = ranks.find((overrides) => overrides.length > 0);
  if (deciding?.some((each) => each.unassign_item) ?? !isInherited(assignTo, moduleIds, member))
    return null;

  const lenient = (key: 'due_at' | 'unlock_at' | 'lock_at', among: Override[][]): Time | null =>
    lenientDate(key, among, assignTo[key]);
  // In Canvas an override that has closed no longer lends its opening date, which can shut a topic.
  const unexpired = ranks.map((overrides) =>
    overrides.filter((each) => (each.lock_at ?? Infinity) > now),
  );
  const [openedAt, opensAt] = [lenient('unlock_at', ranks), lenient('unlock_at', unexpired)];
  const isPast = (at: Time | null): boolean => (at ?? now) <= now;
  return {
    dueAt: lastCheckpointAt(assignTo.checkpoints, member) ?? lenient('due_at', ranks),
    opensAt:
      (isPast(openedAt) && isPast(opensAt) ? openedAt : opensAt) ?? fallbackOpening(assignTo, row),
    closesAt: lenient('lock_at', ranks),
  };
}

/** An older ungraded topic has its opening date only in the list, and no override lifts it. */
function fallbackOpening({ unlock_at }: AssignTo, row: CanvasTopic): Time | null {
  return row.assignment_id === null && unlock_at === null ? row.delayed_post_at : null;
}
