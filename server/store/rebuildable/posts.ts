// A course's posts, as documents of a few threads each. They are most of what a job loads.
import { group, groups } from 'd3-array';
import { toColumns } from '../../analysis/columns.ts';
import type { Columns } from '../../analysis/columns.ts';
import { chunksOf } from '../../course/chunks.ts';
import { memo } from '../../course/memo.ts';
import { compareIds } from '../../course/people.ts';
import type { Id, Person, Post } from '../../course/record.ts';
import { boolean, listOf, numbers, optional, record, text, texts } from '../fields.ts';
import { keyAt, rebuildable } from './collection.ts';
import type { Rebuildable, RowSet, Stamp } from './collection.ts';
import type { GenerationReader } from './reader.ts';

/** New threads come last, so a new post changes one document of its topic. */
const THREADS_PER_ROW = 15;
/** Keeps a row of the longest posts under MongoDB's 16 MB. */
const MOST_POSTS_PER_ROW = 200;

export interface PostRow {
  topicId: Id;
  threadIds: Id[];
  authorIds: Id[];
  posts: Columns<Omit<Post, 'topicId'>>;
}

// prettier-ignore
const COLUMNS = [
  'id', 'threadId', 'parentId', 'authorId', 'createdAt', 'text', 'mentionIds', 'deleted',
] as const;

export const Posts = rebuildable<PostRow>(
  'posts',
  {
    topicId: text,
    threadIds: texts,
    authorIds: texts,
    posts: record({
      id: texts,
      threadId: texts,
      parentId: listOf(optional(text)),
      authorId: listOf(optional(text)),
      createdAt: numbers,
      text: texts,
      mentionIds: listOf(texts),
      deleted: listOf(boolean),
    }),
  },
  ['threadIds', 'authorIds'],
);

const NOBODY: Id[] = [];

/** Equal ids become one string, which saves memory and makes every look-up by id quicker. */
function postsIn(
  { topicId, posts }: Pick<PostRow, 'topicId' | 'posts'>,
  personIds?: ReadonlyMap<Id, Id>,
): Post[] {
  const postIds = new Map(posts.id.map((id) => [id, id]));
  return posts.id.map((id, index): Post => {
    const threadId = posts.threadId[index] ?? id;
    const parentId = posts.parentId[index] ?? null;
    const authorId = posts.authorId[index] ?? null;
    const mentionIds = posts.mentionIds[index] ?? NOBODY;
    return {
      id,
      topicId,
      threadId: postIds.get(threadId) ?? threadId,
      parentId: parentId && (postIds.get(parentId) ?? parentId),
      authorId: authorId && (personIds?.get(authorId) ?? authorId),
      createdAt: posts.createdAt[index] ?? NaN,
      text: posts.text[index] ?? '',
      mentionIds: mentionIds.length > 0 ? mentionIds : NOBODY,
      deleted: posts.deleted[index] === true,
    };
  });
}

/** The rows that `readPosts` gave, by their first post. Posts never change, so nor does a digest. */
const rowsRead = new WeakMap<Post, { posts: Post[]; digest: string }>();

export async function readPosts(reader: GenerationReader, people: Person[]): Promise<Post[]> {
  const personIds = new Map(people.map(({ id }) => [id, id]));
  const stamped: Rebuildable<PostRow & Stamp> = Posts;
  const rows = await reader.converted(stamped, null, ['topicId', 'posts', 'digest'], (row) => {
    const posts = postsIn(row, personIds);
    if (posts[0]) rowsRead.set(posts[0], { posts, digest: row.digest });
    return posts;
  });
  return [...rows.values()].flat();
}

export function postRows(all: Post[]): RowSet {
  const byTopic = groups(
    all,
    (post) => post.topicId,
    (post) => post.threadId,
  );
  const rows = byTopic.flatMap(([topicId, threads]) => {
    threads.sort((a, b) => openedAt(a[1]) - openedAt(b[1]) || compareIds(a[0], b[0]));
    return chunksOf(threads, THREADS_PER_ROW).flatMap((some, place) =>
      chunksOf(([] as Post[]).concat(...some.map(([, posts]) => posts)), MOST_POSTS_PER_ROW).map(
        (posts, overflow): RowSet['rows'][number] => ({
          key: `${topicId}/${keyAt(place)}/${keyAt(overflow)}`,
          digest: knownDigestOf(posts),
          make: (): PostRow => ({
            topicId,
            threadIds: [...new Set(posts.map((post) => post.threadId))],
            authorIds: [...new Set(posts.flatMap((post) => post.authorId ?? []))],
            posts: toColumns(posts, COLUMNS),
          }),
        }),
      ),
    );
  });
  return { collection: Posts, rows };
}

const openedAt = ([opening]: Post[]): number => opening?.createdAt ?? 0;

function knownDigestOf(posts: Post[]): string | undefined {
  const read = posts[0] && rowsRead.get(posts[0]);
  const isSame =
    read?.posts.length === posts.length && posts.every((post, i) => post === read.posts[i]);
  return isSame ? read.digest : undefined;
}

export interface ThreadChoice {
  threadIds?: Iterable<Id>;
  /** Every thread of these. */
  topicIds?: Iterable<Id>;
  /** Every thread that they wrote in. */
  studentId?: Id;
}

/** The posts of whole threads. */
export async function readThreads(reader: GenerationReader, choice: ThreadChoice): Promise<Post[]> {
  const { studentId } = choice;
  const [threadIds, topicIds] = [new Set(choice.threadIds), new Set(choice.topicIds)];
  const known = keysByThread(reader);
  const unknownIds = [...threadIds].filter((id) => !known.has(id));
  const found = [...threadIds].flatMap((id) => known.get(id) ?? []);
  const searched = await reader.search(Posts, [
    ...(unknownIds.length > 0 ? [{ threadIds: { $in: unknownIds } }] : []),
    ...(studentId === undefined ? [] : [{ authorIds: studentId }]),
  ]);
  const byPrefix = postKeysByPrefix(reader);
  // A long thread runs on into the other rows of its place.
  const keys = [...[...found, ...searched].map(placeOf), ...topicIds].flatMap(
    (prefix) => byPrefix.get(prefix) ?? [],
  );
  const rows = await reader.rows(Posts, keys.sort());
  for (const [key, row] of rows) for (const id of row.threadIds) known.set(id, key);
  const posts = [...rows.values()].flatMap((row) => keptPostsIn(row));
  for (const post of posts) if (post.authorId === studentId) threadIds.add(post.threadId);
  return posts.filter((post) => threadIds.has(post.threadId) || topicIds.has(post.topicId));
}

const keptPostsIn = memo((row: PostRow) => postsIn(row));

/** For the rows that have been read, which need no search. */
const keysByThread = memo<GenerationReader, [], Map<Id, string>>(() => new Map());

const placeOf = (key: string): string => key.slice(0, key.lastIndexOf('/'));

/** Each key under its topic's id, and under its place in the topic. */
const postKeysByPrefix = memo((reader: GenerationReader): Map<string, string[]> => {
  const keys = reader.keys(Posts);
  return new Map([...group(keys, placeOf), ...group(keys, (key) => placeOf(placeOf(key)))]);
});
