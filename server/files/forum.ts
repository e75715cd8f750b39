import { group, least } from 'd3-array';
import { compareIds } from '../course/people.ts';
import type { CourseRecord, Id, Post, Topic } from '../course/record.ts';
import type { PostRow } from './posts.ts';
import { placeOf, quoted, rowError } from './table.ts';

type Forum = Pick<CourseRecord, 'topics' | 'posts' | 'goalNotes'>;

/** Each thread becomes an open topic that everyone can see. */
export function buildForum(rows: PostRow[], warn: (message: string) => void): Forum {
  const parents = findParents(rows, warn);
  const depths = measureDepths(rows, parents);
  const openings = new Map<Id, PostRow>();
  for (const [threadId, thread] of group(rows, (row) => row.threadId)) {
    if (threadId !== null) openings.set(threadId, least(thread, compareOpenings)!);
  }
  // A reply may carry the same time as the post that it answers, and must still come after it.
  const rank = (row: PostRow): number =>
    row.threadId !== null && openings.get(row.threadId) === row ? -1 : depths.get(row)!;
  const sorted = rows.toSorted(
    (a, b) => a.createdAt - b.createdAt || rank(a) - rank(b) || compareIds(a.id, b.id),
  );

  const forum: Forum = { topics: [], posts: [], goalNotes: [] };
  for (const row of sorted) {
    const { id, threadId, authorId, createdAt, text } = row;
    if (threadId === null) {
      forum.goalNotes.push({ id, authorId: authorId!, createdAt, text });
      continue;
    }
    const opening = openings.get(threadId)!;
    if (row === opening) forum.topics.push(toTopic(row, threadId));
    forum.posts.push(toPost(row, threadId, row === opening ? null : (row.parentId ?? opening.id)));
  }
  return forum;
}

function compareOpenings(a: PostRow, b: PostRow): number {
  const unlikelihood = ({ parentId, title }: PostRow): number =>
    (parentId ? 2 : 0) + (title ? 0 : 1);
  return a.createdAt - b.createdAt || unlikelihood(a) - unlikelihood(b);
}

/** Also clears the parent ids by which some forums mark a reply to the thread itself. */
function findParents(rows: PostRow[], warn: (message: string) => void): Map<PostRow, PostRow> {
  const byId = new Map(rows.map((row) => [row.id, row]));
  const parents = new Map<PostRow, PostRow>();
  const orphans: PostRow[] = [];
  for (const row of rows) {
    if (row.parentId === null) continue;
    const parent = byId.get(row.parentId);
    if (parent && parent !== row) parents.set(row, parent);
    else if (['0', row.threadId, row.id].includes(row.parentId)) row.parentId = null;
    else orphans.push(row);
  }
  const [first] = orphans;
  if (first) {
    warn(
      `${placeOf(first.row)}: parent_id ${quoted(first.parentId!)} is not in the file. Replies to missing posts (${orphans.length} in all) count as answering nobody.`,
    );
  }
  return parents;
}

function measureDepths(rows: PostRow[], parents: Map<PostRow, PostRow>): Map<PostRow, number> {
  const depths = new Map<PostRow, number>();
  for (const row of rows) {
    const chain = new Set<PostRow>();
    let post: PostRow | undefined = row;
    for (; post && !depths.has(post); post = parents.get(post)) {
      if (chain.has(post)) {
        throw rowError(post.row, `post ${quoted(post.id)} answers one of its own replies.`);
      }
      chain.add(post);
    }
    let depth = post ? depths.get(post)! : -1;
    for (const link of [...chain].reverse()) depths.set(link, ++depth);
  }
  return depths;
}

function toPost(
  { id, authorId, createdAt, text }: PostRow,
  threadId: Id,
  parentId: Id | null,
): Post {
  return {
    id,
    topicId: threadId,
    threadId,
    parentId,
    authorId,
    createdAt,
    text,
    mentionIds: [],
    deleted: false,
  };
}

function toTopic({ title, createdAt }: PostRow, id: Id): Topic {
  return {
    id,
    kind: 'open',
    title,
    text: '',
    createdAt,
    dueAt: null,
    url: null,
    group: null,
    assignmentId: null,
    anonymous: false,
    audience: {
      rules: [{ to: { kind: 'everyone' }, opensAt: null, closesAt: null }],
      closed: false,
      postFirst: false,
    },
  };
}
