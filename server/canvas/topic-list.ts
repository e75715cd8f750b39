import { z } from 'zod';
import { memo } from '../course/memo.ts';
import { oldestFirst } from '../course/people.ts';
import type { Id } from '../course/record.ts';
import { assignmentRow } from './assignment-row.ts';
import {
  flag,
  id,
  listOf,
  optionalId,
  optionalTime,
  orElse,
  text,
  time,
  timeOrNull,
} from './fields.ts';
import { readEssential, readListing } from './lists.ts';
import type { Listing } from './lists.ts';
import type { CourseSource } from './source.ts';

/** A setting whose absence would open the topic wider has no default. */
export const topicRow = z.object({
  id,
  title: text,
  message: text,
  html_url: orElse(z.url({ protocol: /^https?$/ }), null),
  author: orElse(z.object({ id: optionalId, fake_student: flag }), null),
  created_at: time,
  last_reply_at: optionalTime,
  discussion_subentry_count: orElse(z.number(), null),
  anonymous_state: orElse(z.string(), null),
  published: z.boolean(),
  locked: z.boolean(),
  discussion_type: z.string().nullable(),
  comments_disabled: flag,
  require_initial_post: z.boolean().nullable().transform(Boolean),
  reply_to_entry_required_count: orElse(z.number(), 0),
  delayed_post_at: optionalTime,
  lock_at: timeOrNull,
  todo_date: optionalTime,
  is_section_specific: flag,
  /** Null when the key drops include parameters. */
  sections: orElse(z.array(z.object({ id })), null),
  /** Database rows, of no promised shape. They serve only to notice a change. */
  ungraded_discussion_overrides: z.unknown().optional(),
  assignment_id: id.nullable(),
  assignment: orElse(assignmentRow, null),
  root_topic_id: id.nullable(),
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

export async function listCourseTopics({
  client,
  courseId,
}: CourseSource): Promise<Listing<ListedTopic>> {
  const query = { include: ['sections', 'overrides'] };
  const call = { route: 'courseTopics' as const, ids: [courseId], query };
  const { rows, rejected } = await readEssential(client, call, topicRow);
  return {
    rows: realRows(rows).map((row) => ({ row, groupId: null, root: row })),
    isWhole: rejected.length === 0,
  };
}

/**
 * The groups' copies of group discussions, whose new replies do not show on the root, and the
 * topics that groups have opened for themselves.
 */
export async function listGroupTopics(
  { client }: CourseSource,
  groupId: Id,
  roots: Map<Id, CanvasTopic>,
): Promise<Listing<ListedTopic>> {
  const { rows, isWhole } = await readListing(
    client,
    { route: 'groupTopics', ids: [groupId] },
    topicRow,
  );
  const listed = realRows(rows).flatMap((row) => {
    // Either side's word is enough: a copy that passed for the group's own topic would be open to it.
    const rootId = row.root_topic_id ?? rootIdsOf(roots).get(row.id);
    const root = rootId === undefined ? row : roots.get(rootId);
    return root ? { row, groupId, root } : [];
  });
  return { rows: listed, isWhole };
}

/** By the id of each copy. */
const rootIdsOf = memo((roots: Map<Id, CanvasTopic>): Map<Id, Id> => {
  const pairs = [...roots.values()].flatMap((root) =>
    root.group_topic_children.map(({ id }) => [id, root.id] as const),
  );
  return new Map(pairs);
});

/** A topic opened between two pages pushes a row onto both, and pinning one moves it. */
function realRows(rows: CanvasTopic[]): CanvasTopic[] {
  const distinct = new Map(rows.map((row) => [row.id, row]));
  return [...distinct.values()].filter((row) => !row.author?.fake_student).sort(oldestFirst);
}

export function isAnonymous({ row, root }: ListedTopic): boolean {
  return row.anonymous_state !== null || root.anonymous_state !== null;
}

/** "Disallow threaded replies". Canvas lifts it for checkpoints, and where a nested reply exists. */
export function disallowsReplies({ row, root }: ListedTopic): boolean {
  return row.discussion_type !== 'threaded' && root.reply_to_entry_required_count === 0;
}
