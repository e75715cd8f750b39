import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { unlessRefused } from './errors.ts';
import { listOf, optionalTime } from './fields.ts';
import {
  checkpointRow,
  lastCheckpointAt,
  lenientDate,
  overrideRow,
  rankOf,
  ranksFor,
} from './overrides.ts';
import type { Assignee, Override } from './overrides.ts';
import type { Sync } from './reading.ts';
import type { CanvasTopic } from './topic-list.ts';

const assignToReply = z.object({
  due_at: optionalTime,
  unlock_at: optionalTime,
  lock_at: optionalTime,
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

function isInSections({ overrides }: AssignTo, row: CanvasTopic, member: Assignee): boolean {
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
  row: CanvasTopic,
  member: Assignee,
  now: Time,
): AssignedDates | null {
  if (!isInSections(assignTo, row, member)) return null;
  const ranks = ranksFor(assignTo.overrides, member);
  const deciding = ranks.find((overrides) => overrides.length > 0);
  if (deciding ? deciding.some((each) => each.unassign_item) : assignTo.only_visible_to_overrides)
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
