import { z } from 'zod';
import { oldestFirst } from '../course/people.ts';
import { PostTree } from '../course/post-tree.ts';
import type { CourseEvent, Id, Post, Topic } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { unlessUnread } from './errors.ts';
import { flag, id, listOf, optionalId, time } from './fields.ts';
import { fromHtml } from '../course/html.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import type { TopicMarks } from './reading.ts';
import type { CourseSource } from './source.ts';
import type { ListedTopic } from './topic-list.ts';

export const entryRow = z
  .object({
    id,
    parent_id: optionalId,
    user_id: id.nullish(),
    created_at: time,
    message: z.string().nullish(),
    deleted: flag,
    /** Null for none. */
    rating_sum: z.number().nullish(),
    /** Checked a level at a time: a recursive schema would overflow the stack on a long chain. */
    replies: listOf(z.unknown()),
  })
  .check(({ value, issues }) => {
    // Only a deleted entry lacks these.
    for (const key of value.deleted ? [] : (['user_id', 'message'] as const)) {
      if (value[key] === undefined)
        issues.push({ code: 'invalid_type', expected: 'string', input: undefined, path: [key] });
    }
  });

export type EntryRow = z.infer<typeof entryRow>;

const branch = z.object({ id: optionalId.catch(null), replies: z.array(z.unknown()) });

export const viewReply = z.object({
  participants: listOf(z.object({ id: optionalId, fake_student: flag })),
  view: z.array(z.unknown()),
  /** Entries that Canvas's cached tree lacks. */
  new_entries: listOf(z.unknown()),
});

export interface Entries {
  /** Oldest first. */
  posts: Post[];
  /** Totals by post, where it gave one. Canvas does not say who liked, or when. */
  likes: Map<Id, number>;
  /** False if an entry failed its schema. */
  isWhole: boolean;
  /** How many are not deleted, to compare with the count in the list. */
  liveCount: number;
  marks: Pick<TopicMarks, 'view' | 'messages'>;
}

export interface EntryPlace extends Pick<ListedTopic, 'groupId'> {
  row: { id: Id };
}

/** A topic's posts as last read, and the marks of what they were made from. */
interface KnownEntries extends Pick<TopicMarks, 'view' | 'messages'> {
  posts: Post[];
}

/** Null when they cannot be read. In an `open` topic every entry belongs to the topic's one thread. */
export async function readEntries(
  { client, courseId }: CourseSource,
  { row, groupId }: EntryPlace,
  open: boolean,
  known: KnownEntries,
  convert = fromHtml,
): Promise<Entries | 'unchanged' | null> {
  const route = groupId === null ? 'courseEntries' : 'groupEntries';
  const query = { include_new_entries: '1' };
  const ids = [groupId ?? courseId, row.id];
  const reply = await unlessUnread(
    client.getIfChanged({ route, ids, query }, viewReply, known.view),
  );
  if (!reply || reply === 'unchanged') return reply;

  const view = reply.value;
  const { entries, isWhole } = flatten([...view.view, ...view.new_entries], (node) =>
    client.fit(route, entryRow, node),
  );
  const unedited = uneditedPosts(entries, known);
  const testIds = new Set(view.participants.flatMap((user) => (user.fake_student ? user.id : [])));
  const tree = new PostTree(row.id, open ? openingPostId(row.id) : null, known.posts, isWhole);
  for (const entry of entries) {
    const deleted = entry.deleted || testIds.has(entry.user_id ?? '');
    const { text, mentionIds } = deleted
      ? { text: '', mentionIds: [] }
      : (unedited.get(entry.id) ?? convert(entry.message ?? ''));
    const authorId = deleted ? null : (entry.user_id ?? null);
    tree.add(entry.id, entry.parent_id, {
      authorId,
      createdAt: entry.created_at,
      text,
      mentionIds,
      deleted,
    });
  }
  const live = entries.filter((entry) => !entry.deleted);
  const rated = live.filter((entry) => entry.rating_sum !== undefined);
  return {
    posts: tree.posts(),
    likes: new Map(rated.map((entry) => [entry.id, entry.rating_sum ?? 0])),
    isWhole,
    liveCount: live.length,
    marks: isWhole ? { view: reply.mark, messages: messagesMark(entries) } : {},
  };
}

/** Who answered whom in a topic, and when. Only a mention bears on that, so other text is not converted. */
export async function readTopicShape(source: CourseSource, topic: Topic): Promise<Post[] | null> {
  const place = { row: { id: topic.id }, groupId: topic.group?.id ?? null };
  const entries = await readEntries(source, place, topic.kind === 'open', { posts: [] }, (html) =>
    html.includes('data-mention') ? fromHtml(html) : { text: '', mentionIds: [] },
  );
  return entries && entries !== 'unchanged' && entries.isWhole ? entries.posts : null;
}

function messagesMark(entries: EntryRow[]): Mark {
  return markOfContent(
    entries.map(({ id, message }) => `${id} ${message?.length ?? 0} ${message ?? ''}`).join(),
  );
}

/** The known posts, unless the HTML of any has changed. Converting it costs more than parsing. */
function uneditedPosts(entries: EntryRow[], { posts, messages }: KnownEntries): Map<Id, Post> {
  const knownIds = new Set(posts.map((post) => post.id));
  const isSame = messages === messagesMark(entries.filter((entry) => knownIds.has(entry.id)));
  // A post that was blanked has no text to reuse.
  return new Map(posts.filter((post) => isSame && !post.deleted).map((post) => [post.id, post]));
}

/** Oldest first, so each comes after the one that it answers. The replies to a bad entry are kept. */
function flatten(
  tree: unknown[],
  fit: (node: unknown) => EntryRow | undefined,
): { entries: EntryRow[]; isWhole: boolean } {
  const queue = tree.map((node): [unknown, Id | null] => [node, null]);
  const byId = new Map<Id, EntryRow>();
  let isWhole = true;
  for (const [node, aboveId] of queue) {
    const entry = fit(node);
    if (entry) {
      entry.parent_id ??= aboveId;
      byId.set(entry.id, entry);
    } else isWhole = false;
    const above = entry ?? branch.safeParse(node).data;
    for (const reply of above?.replies ?? []) queue.push([reply, above?.id ?? null]);
  }
  return { entries: [...byId.values()].sort(oldestFirst), isWhole };
}

/** The text of a topic that a student opened, as the first post of its thread. */
export function openingPost(
  { row }: ListedTopic,
  known: Post | undefined,
  isUnedited: boolean,
): Post {
  const postId = openingPostId(row.id);
  const { text, mentionIds } =
    isUnedited && known?.deleted === false ? known : fromHtml(row.message);
  return {
    id: postId,
    topicId: row.id,
    threadId: postId,
    parentId: null,
    authorId: row.author?.id ?? known?.authorId ?? null,
    createdAt: row.created_at,
    text,
    mentionIds,
    deleted: false,
  };
}

/**
 * One event for each like. The earliest known ones keep their dates, and new ones are dated now.
 * With no total, the known ones stand.
 */
export function likeEvents(
  post: Post,
  total: number | undefined,
  known: CourseEvent[],
  now: Time,
): CourseEvent[] {
  const { authorId: actorId, id: assetId } = post;
  if (actorId === null || total === 0) return [];
  const earliest = known.toSorted((a, b) => a.at - b.at);
  return Array.from(
    { length: total ?? known.length },
    (_, index) => earliest[index] ?? { actorId, action: 'get_like', at: now, assetId },
  );
}
