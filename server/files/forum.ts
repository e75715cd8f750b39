import { group, least } from 'd3-array';
import { compareIds } from '../course/people.ts';
import type { CourseRecord, Id, Post, Topic } from '../course/record.ts';
import { assignThreads, separatePrompts } from './discussions.ts';
import type { FilePrompt } from './discussions.ts';
import type { PostRow } from './posts.ts';
import type { FileRoster } from './roster.ts';
import { placeOf, quoted, rowError } from './table.ts';
import type { Warn } from './text.ts';
import type { TopicRow } from './topics.ts';

type Forum = Pick<CourseRecord, 'topics' | 'posts' | 'goalNotes'>;

/** A thread that draws this share of the class, each with no parent, looks like a prompt's answers. */
const PROMPTED_SHARE = 0.2;
const FEWEST_ANSWERS = 3;

/** Everyone can see every topic. A thread that is under no prompt becomes an open topic. */
export function buildForum(
  all: PostRow[],
  topics: TopicRow[],
  roster: FileRoster,
  warn: Warn,
): Forum {
  const written = all.filter(({ kind }) => kind !== 'enrolment');
  const { prompts, rows } = separatePrompts(written, topics, roster);
  const parents = findParents(rows, warn);
  const depths = measureDepths(rows, parents);
  const threads = group(
    rows.filter(({ topicId, threadId }) => topicId === null && threadId !== null),
    (row) => row.threadId!,
  );
  const openings = new Map<Id, PostRow>();
  for (const [threadId, thread] of threads) openings.set(threadId, least(thread, compareOpenings)!);
  warnOfMissingPrompts(threads, openings, roster, warn);
  if (prompts.length > 0) assignThreads([...depths.keys()], parents);
  // A reply may carry the same time as the post that it answers, and must still come after it.
  const rank = (row: PostRow): number =>
    row.threadId !== null && openings.get(row.threadId) === row ? -1 : depths.get(row)!;
  const sorted = rows.toSorted(
    (a, b) => a.createdAt - b.createdAt || rank(a) - rank(b) || compareIds(a.id, b.id),
  );

  const forum: Forum = {
    topics: prompts.map((prompt) => toTopic(prompt, 'prompt')),
    posts: [],
    goalNotes: [],
  };
  const promptIds = new Set(prompts.map(({ id }) => id));
  for (const row of sorted) {
    const { id, threadId, authorId, createdAt, text } = row;
    if (threadId === null) {
      forum.goalNotes.push({ id, authorId: authorId!, createdAt, text });
      continue;
    }
    if (row.topicId !== null) {
      forum.posts.push(toPost(row, row.topicId, row.parentId));
      continue;
    }
    const opening = openings.get(threadId)!;
    // A thread and a discussion may have been numbered apart.
    const topicId = promptIds.has(threadId) ? `thread-${threadId}` : threadId;
    if (row === opening)
      forum.topics.push(toTopic({ id: topicId, title: row.title, text: '', createdAt }, 'open'));
    forum.posts.push(toPost(row, topicId, row === opening ? null : (row.parentId ?? opening.id)));
  }
  forum.topics.sort((a, b) => a.createdAt - b.createdAt);
  return forum;
}

function warnOfMissingPrompts(
  threads: Map<Id, PostRow[]>,
  openings: Map<Id, PostRow>,
  roster: FileRoster,
  warn: Warn,
): void {
  const isStudent = (id: Id | null): boolean => id !== null && roster.get(id)?.role !== 'staff';
  const students = [...roster.keys()].filter(isStudent).length;
  const [first, ...others] = [...openings].filter(([id, { authorId, title }]) => {
    if (threads.get(id)!.length < FEWEST_ANSWERS || !isStudent(authorId)) return false;
    const unplaced = threads.get(id)!.filter((row) => !row.parentId && isStudent(row.authorId));
    const writers = new Set(unplaced.map((row) => row.authorId)).size;
    const sharesTitle = title !== '' && unplaced.every((row) => row.title === title);
    return writers >= FEWEST_ANSWERS && (sharesTitle || writers >= students * PROMPTED_SHARE);
  });
  if (!first) return;
  warn(
    `${placeOf(first[1].place)}: a student opens thread ${quoted(first[0])}, and the other rows with no parent_id count as replies to them (such threads: ${others.length + 1}). If they answer a prompt that the file lacks, rename thread_id to topic_id.`,
  );
}

function compareOpenings(a: PostRow, b: PostRow): number {
  const unlikelihood = ({ parentId, title }: PostRow): number =>
    (parentId ? 2 : 0) + (title ? 0 : 1);
  return a.createdAt - b.createdAt || unlikelihood(a) - unlikelihood(b);
}

/** Also clears the parent ids by which some forums mark a reply to the thread itself. */
function findParents(rows: PostRow[], warn: Warn): Map<PostRow, PostRow> {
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
      `${placeOf(first.place)}: parent_id ${quoted(first.parentId!)} is not in the file. Replies to missing posts (${orphans.length} in all) count as answering nobody.`,
    );
  }
  return parents;
}

/** In an order that has each parent before its replies. */
function measureDepths(rows: PostRow[], parents: Map<PostRow, PostRow>): Map<PostRow, number> {
  const depths = new Map<PostRow, number>();
  for (const row of rows) {
    const chain = new Set<PostRow>();
    let post: PostRow | undefined = row;
    for (; post && !depths.has(post); post = parents.get(post)) {
      if (chain.has(post)) {
        throw rowError(post.place, `post ${quoted(post.id)} answers one of its own replies.`);
      }
      chain.add(post);
    }
    let depth = post ? depths.get(post)! : -1;
    for (const link of [...chain].reverse()) depths.set(link, ++depth);
  }
  return depths;
}

function toPost(row: PostRow, topicId: Id, parentId: Id | null): Post {
  const { id, threadId, authorId, createdAt, text, mentionIds, kind } = row;
  const deleted = kind === 'deleted';
  return {
    id,
    topicId,
    threadId: threadId!,
    parentId,
    authorId,
    createdAt,
    text,
    mentionIds,
    deleted,
  };
}

function toTopic({ id, title, text, createdAt }: FilePrompt, kind: Topic['kind']): Topic {
  return {
    id,
    kind,
    title,
    text,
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
