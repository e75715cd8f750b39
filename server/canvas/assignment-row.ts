import { z } from 'zod';
import { flag, id, listOf, optionalId, optionalTime, text } from './fields.ts';
import { checkpointRow } from './overrides.ts';

export const assignmentRow = z.object({
  id,
  name: text,
  published: z.boolean(),
  updated_at: optionalTime,
  due_at: optionalTime,
  unlock_at: optionalTime,
  lock_at: optionalTime,
  checkpoints: listOf(checkpointRow),
  // These three serve only to notice a change.
  only_visible_to_overrides: z.unknown().optional(),
  has_overrides: z.unknown().optional(),
  overrides: z.unknown().optional(),
  submission_types: listOf(z.string()),
  group_category_id: optionalId,
  peer_reviews: z.boolean(),
  anonymous_peer_reviews: flag,
  anonymous_grading: flag,
});

export type AssignmentRow = z.infer<typeof assignmentRow>;
