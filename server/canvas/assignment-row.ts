import { z } from 'zod';
import { flag, id, listOf, optionalId, optionalTime, text } from './fields.ts';
import { checkpointRow, overrideRow } from './overrides.ts';

export const assignmentRow = z.object({
  id,
  name: text,
  published: flag,
  updated_at: optionalTime,
  due_at: optionalTime,
  unlock_at: optionalTime,
  lock_at: optionalTime,
  checkpoints: listOf(checkpointRow),
  only_visible_to_overrides: flag,
  has_overrides: flag,
  /** Enough to notice a change, but not to resolve an audience. */
  overrides: listOf(overrideRow),
  submission_types: listOf(z.string()),
  group_category_id: optionalId,
  peer_reviews: flag,
  anonymous_peer_reviews: flag,
  anonymous_grading: flag,
});

export type AssignmentRow = z.infer<typeof assignmentRow>;
