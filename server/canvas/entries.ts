import { z } from 'zod';
import type { CourseEvent, Id, Post } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { unlessRefused } from './errors.ts';
import { flag, id, listOf, optionalId, orElse, text, time } from './fields.ts';
import { fromHtml } from './html.ts';
import { parsed } from './http.ts';
import type { Sync } from './reading.ts';
import type { ListedTopic } from './topic-list.ts';

const entryRow = z.object({
  id,
  parent_id: optionalId,
  user_id: optionalId,
  created_at: time,
  message: text,
  deleted: flag,
  rating_sum: orElse(z.number(), 0),
  /** Checked a level at a time: a recursive schema would overflow the stack on a long chain. */
  replies: listOf(z.unknown()),
});

type EntryRow = z.infer<typeof entryRow>;

const viewReply = z.object({
  participants: listOf(z.object({ id: optionalId, fake_student: flag })),
  view: z.array(z.unknown()),
  /** Entries that Canvas's cached tree lacks. */
  new_entries: listOf(entryRow),
});

export interface Entries {
  /** Each after the one that it answers. */
  posts: Post[];
  /** Totals by post. Canvas does not say who liked, or when. */
  likes: Map<Id, number>;
  /** How many are not deleted, to compare with the count in the list. */
  liveCount: number;
}

/** Null when Canvas refuses. In an `open` topic every entry belongs to the topic's one thread. */
export async function readEntries(
  { client, courseId }: Sync,
  { row, groupId }: ListedTopic,
  open: boolean,
): Promise<Entries | null> {
  const route = groupId === null ? 'courseEntries' : 'groupEntries';
  const query = { include_new_entries: '1' };
  const view = await unlessRefused(
    client.get({ route, ids: [groupId ?? courseId, row.id], query }, viewReply),
  );
  if (!view) return null;

  const added = view.new_entries.sort((a, b) => Number(BigInt(a.id) - BigInt(b.id)));
  const entries = new Map([...flatten(view.view), ...added].map((entry) => [entry.id, entry]));
  const testIds = new Set(view.participants.flatMap((user) => (user.fake_student ? user.id : [])));
  const openingId = open ? openingPostId(row.id) : null;
  const posts = new Map<Id, Post>();
  for (const entry of entries.values()) {
    const parent = entry.parent_id === null ? undefined : posts.get(entry.parent_id);
    const deleted = entry.deleted || (entry.user_id !== null && testIds.has(entry.user_id));
    posts.set(entry.id, {
      id: entry.id,
      topicId: row.id,
      threadId: parent?.threadId ?? openingId ?? entry.id,
      parentId: parent?.id ?? openingId,
      authorId: deleted ? null : entry.user_id,
      createdAt: entry.created_at,
      ...fromHtml(deleted ? '' : entry.message),
      deleted,
    });
  }
  const live = [...entries.values()].filter((entry) => !entry.deleted);
  return {
    posts: [...posts.values()],
    likes: new Map(live.map((entry) => [entry.id, entry.rating_sum])),
    liveCount: live.length,
  };
}

/** Breadth first, so that a parent comes before its replies. */
function flatten(tree: unknown[]): EntryRow[] {
  const queue = [...tree];
  const entries: EntryRow[] = [];
  for (const node of queue) {
    const entry = parsed(entryRow, node, 'entries');
    entries.push(entry);
    for (const reply of entry.replies) queue.push(reply);
  }
  return entries;
}

/** The text of a topic that a student opened, as the first post of its thread. */
export function openingPost({ row }: ListedTopic): Post {
  const postId = openingPostId(row.id);
  return {
    id: postId,
    topicId: row.id,
    threadId: postId,
    parentId: null,
    authorId: row.author?.id ?? null,
    createdAt: row.created_at,
    ...fromHtml(row.message),
    deleted: false,
  };
}

/** One event for each like. Those already known keep their dates, and new ones are dated now. */
export function likeEvents(
  post: Post,
  total: number,
  known: CourseEvent[],
  now: Time,
): CourseEvent[] {
  const { authorId: actorId, id: assetId } = post;
  if (actorId === null) return [];
  return Array.from(
    { length: total },
    (_, index) => known[index] ?? { actorId, action: 'get_like', at: now, assetId },
  );
}
