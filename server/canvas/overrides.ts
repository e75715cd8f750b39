import { max } from 'd3-array';
import { z } from 'zod';
import type { Deadlines, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { flag, id, listOf, optionalId, optionalTime, orElse, text, time } from './fields.ts';

export const overrideRow = z
  .object({
    /** Null for a section-specific topic's sections, which Canvas lists among the overrides. */
    id: optionalId,
    context_module_id: optionalId,
    student_ids: orElse(
      z.array(id).transform((ids) => new Set(ids)),
      null,
    ),
    course_section_id: optionalId,
    group_id: optionalId,
    course_id: optionalId,
    /** Mastery Paths, which name nobody until a student's work is graded. */
    noop_id: z.unknown().optional(),
    unassign_item: flag,
    // An absent date is not overridden. Null overrides it with no date.
    due_at: time.nullish(),
    unlock_at: time.nullish(),
    lock_at: time.nullish(),
  })
  .refine(
    (row) =>
      (row.student_ids ??
        row.course_section_id ??
        row.group_id ??
        row.course_id ??
        row.noop_id ??
        null) !== null,
    { path: ['student_ids'] },
  );

/** A discussion with checkpoints has no due date of its own: its post and its replies each have one. */
export const checkpointRow = z.object({
  tag: text,
  due_at: optionalTime,
  overrides: listOf(overrideRow),
});

export type Override = z.infer<typeof overrideRow>;
type Checkpoint = z.infer<typeof checkpointRow>;

/** Whatever an override can name a student by. */
export interface Assignee {
  id: Id;
  sectionIds: Id[];
  groupIds: Set<Id>;
}

/** A lower rank wins. Null when the override is not for them. */
export function rankOf(override: Override, member: Assignee): number | null {
  const { student_ids, course_section_id, group_id, course_id } = override;
  if (student_ids?.has(member.id)) return 0;
  if (course_section_id !== null && member.sectionIds.includes(course_section_id)) return 1;
  if (group_id !== null && member.groupIds.has(group_id)) return 1;
  return course_id === null ? null : 2;
}

/** The item's own overrides that are for the student, by rank. */
export function ranksFor(overrides: Override[], member: Assignee): Override[][] {
  const ranks: Override[][] = [[], [], []];
  for (const override of overrides) {
    const isOwn = override.id !== null && override.context_module_id === null;
    ranks[(isOwn ? rankOf(override, member) : null) ?? -1]?.push(override);
  }
  return ranks;
}

/** The most lenient date of the first rank that overrides it, or else the base date. */
export function lenientDate(
  key: 'due_at' | 'unlock_at' | 'lock_at',
  ranks: Override[][],
  base: Time | null,
): Time | null {
  const given = ranks
    .map((overrides) => overrides.map((each) => each[key]).filter((at) => at !== undefined))
    .find((times) => times.length > 0);
  if (!given) return base;
  if (!given.every((at) => at !== null)) return null;
  return key === 'unlock_at' ? Math.min(...given) : Math.max(...given);
}

/** When the last checkpoint is due: for the student, or for anyone whom no override names. */
export function lastCheckpointAt(checkpoints: Checkpoint[], member?: Assignee): Time | null {
  return max(checkpoints, (checkpoint) => checkpointAt(checkpoint, member)) ?? null;
}

/** When each is due, in the same way. Undefined for a discussion without checkpoints. */
export function deadlinesIn(checkpoints: Checkpoint[], member?: Assignee): Deadlines | undefined {
  const [firstPost, replies] = ['reply_to_topic', 'reply_to_entry'].map((tag) =>
    checkpoints.find((checkpoint) => checkpoint.tag === tag),
  );
  if (!firstPost || !replies) return undefined;
  return {
    firstPostDueAt: checkpointAt(firstPost, member),
    repliesDueAt: checkpointAt(replies, member),
  };
}

function checkpointAt({ due_at, overrides }: Checkpoint, member?: Assignee): Time | null {
  return lenientDate('due_at', member ? ranksFor(overrides, member) : [], due_at);
}
