import { max } from 'd3-array';
import { z } from 'zod';
import { flag, id, listOf, optionalId, optionalTime, text } from './fields.ts';

const override = z.object({
  student_ids: listOf(id),
  course_section_id: optionalId,
  group_id: optionalId,
  unassign_item: flag,
  unlock_at: optionalTime,
  lock_at: optionalTime,
  due_at: optionalTime,
});

/** Overrides as lists give them: enough to notice a change, but not to resolve an audience. */
export const listedOverrides = listOf(override);

export const assignmentRow = z
  .object({
    id,
    name: text,
    published: flag,
    updated_at: optionalTime,
    due_at: optionalTime,
    unlock_at: optionalTime,
    lock_at: optionalTime,
    checkpoints: listOf(z.object({ due_at: optionalTime })),
    only_visible_to_overrides: flag,
    has_overrides: flag,
    overrides: listedOverrides,
    submission_types: listOf(z.string()),
    group_category_id: optionalId,
    peer_reviews: flag,
    anonymous_peer_reviews: flag,
    anonymous_grading: flag,
  })
  .transform(({ checkpoints, ...row }) => ({
    ...row,
    // A discussion with checkpoints has no due date of its own. It is over after the last one.
    lastCheckpointAt: max(checkpoints, (checkpoint) => checkpoint.due_at) ?? null,
  }));

export type AssignmentRow = z.infer<typeof assignmentRow>;
