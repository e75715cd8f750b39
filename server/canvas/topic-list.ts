import { z } from 'zod';
import type { Id } from '../course/record.ts';
import { assignmentRow } from './assignment-row.ts';
import { unlessRefused } from './errors.ts';
import { flag, id, listOf, optionalId, optionalTime, orElse, text, time } from './fields.ts';
import { oldestFirst } from './order.ts';
import { overrideRow } from './overrides.ts';
import type { Sync } from './reading.ts';

const topicRow = z.object({
  id,
  title: text,
  message: text,
  html_url: orElse(z.url({ protocol: /^https?$/ }), null),
  author: orElse(z.object({ id: optionalId, fake_student: flag }), null),
  created_at: time,
  last_reply_at: optionalTime,
  discussion_subentry_count: orElse(z.number(), null),
  anonymous_state: orElse(z.string(), null),
  published: flag,
  locked: flag,
  comments_disabled: flag,
  require_initial_post: flag,
  reply_to_entry_required_count: orElse(z.number(), 0),
  delayed_post_at: optionalTime,
  lock_at: optionalTime,
  todo_date: optionalTime,
  is_section_specific: flag,
  /** Null when the key drops include parameters. */
  sections: orElse(z.array(z.object({ id })), null),
  ungraded_discussion_overrides: listOf(overrideRow),
  assignment_id: optionalId,
  assignment: orElse(assignmentRow, null),
  group_category_id: optionalId,
  root_topic_id: optionalId,
  group_topic_children: listOf(z.object({ id })),
});

export type CanvasTopic = z.infer<typeof topicRow>;

export interface ListedTopic {
  row: CanvasTopic;
  /** Null for a topic of the course itself. */
  groupId: Id | null;
  /** The topic whose settings rule this one: itself, unless it is a group's copy. */
  root: CanvasTopic;
}

export async function listCourseTopics({ client, courseId }: Sync): Promise<ListedTopic[]> {
  const query = { include: ['sections', 'overrides'] };
  const rows = await client.list({ route: 'courseTopics', ids: [courseId], query }, topicRow);
  return realRows(rows).map((row) => ({ row, groupId: null, root: row }));
}

/**
 * The groups' copies of group discussions, whose new replies do not show on the root, and the
 * topics that groups have opened for themselves. Null for a group whose list is refused.
 */
export async function listGroupTopics(
  { client }: Sync,
  groupId: Id,
  roots: Map<Id, CanvasTopic>,
): Promise<ListedTopic[] | null> {
  const rows = await unlessRefused(client.list({ route: 'groupTopics', ids: [groupId] }, topicRow));
  if (!rows) return null;
  return realRows(rows).flatMap((row) => {
    const root = row.root_topic_id === null ? row : roots.get(row.root_topic_id);
    return root ? { row, groupId, root } : [];
  });
}

/** A topic opened between two pages pushes a row onto both, and pinning one moves it. */
function realRows(rows: CanvasTopic[]): CanvasTopic[] {
  const distinct = new Map(rows.map((row) => [row.id, row]));
  return [...distinct.values()].filter((row) => !row.author?.fake_student).sort(oldestFirst);
}

export function isAnonymous({ row, root }: ListedTopic): boolean {
  return row.anonymous_state !== null || root.anonymous_state !== null;
}
