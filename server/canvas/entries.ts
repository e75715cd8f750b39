import { z } from 'zod';
import type { CourseEvent, Id, Post } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { unlessRefused } from './errors.ts';
import { flag, id, listOf, optionalId, orElse, text, time } from './fields.ts';
import { fromHtml } from './html.ts';
import { parsed } from './http.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import { oldestFirst } from './order.ts';
import type { Sync, TopicMarks } from './reading.ts';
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
  /** Oldest first. */
  posts: Post[];
  /** Totals by post. Canvas does not say who liked, or when. */
  likes: Map<Id, number>;
  /** How many are not deleted, to compare with the count in the list. */
  liveCount: number;
  marks: Pick<TopicMarks, 'view' | 'messages'>;
}

/** A topic's posts as last read, and the marks of what they were made from. */
interface KnownEntries extends Pick<TopicMarks, 'view' | 'messages'> {
  posts: Post[];
}

/** Null when Canvas refuses. In an `open` topic every entry belongs to the topic's one thread. */
export async function readEntries(
  { client, courseId }: Sync,
  { row, groupId }: ListedTopic,
  open: boolean,
  known: KnownEntries,
): Promise<Entries | 'unchanged' | null> {
  const route = groupId === null ? 'courseEntries' : 'groupEntries';
  const query = { include_new_entries: '1' };
  const ids = [groupId ?? courseId, row.id];
  const reply = await unlessRefused(
    client.getIfChanged({ route, ids, query }, viewReply, known.view),
  );
  if (!reply || reply === 'unchanged') return reply;

  const view = reply.value;
  const byId = new Map([...flatten(view.view), ...view.new_entries].map((each) => [each.id, each]));
  // An entry is younger than the one that it answers.
  const entries = [...byId.values()].sort(oldestFirst);
  const unedited = uneditedPosts(entries, known);
  const testIds = new Set(view.participants.flatMap((user) => (user.fake_student ? user.id : [])));
  const openingId = open ? openingPostId(row.id) : null;
  const posts = new Map<Id, Post>();
  for (const entry of entries) {
    const parent = entry.parent_id === null ? undefined : posts.get(entry.parent_id);
    const deleted = entry.deleted || (entry.user_id !== null && testIds.has(entry.user_id));
    const { text, mentionIds } = deleted
      ? { text: '', mentionIds: [] }
      : (unedited.get(entry.id) ?? fromHtml(entry.message));
    posts.set(entry.id, {
      id: entry.id,
      topicId: row.id,
      threadId: parent?.threadId ?? openingId ?? entry.id,
      parentId: parent?.id ?? openingId,
      authorId: deleted ? null : entry.user_id,
      createdAt: entry.created_at,
      text,
      mentionIds,
      deleted,
    });
  }
  const live = entries.filter((entry) => !entry.deleted);
  return {
    posts: [...posts.values()],
    likes: new Map(live.map((entry) => [entry.id, entry.rating_sum])),
    liveCount: live.length,
    marks: { view: reply.mark, messages: messagesMark(entries) },
  };
}

function messagesMark(entries: EntryRow[]): Mark {
  return markOfContent(
    entries.map(({ id, message }) => `${id} ${message.length} ${message}`).join(),
  );
}

/** The known posts, unless the HTML of any has changed. Converting it costs more than parsing. */
function uneditedPosts(entries: EntryRow[], { posts, messages }: KnownEntries): Map<Id, Post> {
  const knownIds = new Set(posts.map((post) => post.id));
  const isSame = messages === messagesMark(entries.filter((entry) => knownIds.has(entry.id)));
  // A post that was blanked has no text to reuse.
  return new Map(posts.filter((post) => isSame && !post.deleted).map((post) => [post.id, post]));
}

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
export function openingPost({ row }: ListedTopic, unedited: Post | undefined): Post {
  const postId = openingPostId(row.id);
  const { text, mentionIds } = unedited && !unedited.deleted ? unedited : fromHtml(row.message);
  return {
    id: postId,
    topicId: row.id,
    threadId: postId,
    parentId: null,
    authorId: row.author?.id ?? null,
    createdAt: row.created_at,
    text,
    mentionIds,
    deleted: false,
  };
}

/** One event for each like. The earliest known ones keep their dates, and new ones are dated now. */
export function likeEvents(
  post: Post,
  total: number,
  known: CourseEvent[],
  now: Time,
): CourseEvent[] {
  const { authorId: actorId, id: assetId } = post;
  if (actorId === null || total === 0) return [];
  const earliest = known.toSorted((a, b) => a.at - b.at);
  return Array.from(
    { length: total },
    (_, index) => earliest[index] ?? { actorId, action: 'get_like', at: now, assetId },
  );
}
