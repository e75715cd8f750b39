// Rows that name a topic, put into threads.
import { group, least, rollup } from 'd3-array';
import { oldestFirst } from '../course/people.ts';
import { PostTree } from '../course/post-tree.ts';
import type { Id } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import type { PostRow } from './posts.ts';
import type { FileRoster } from './roster.ts';
import type { TopicRow } from './topics.ts';

export interface FilePrompt {
  id: Id;
  title: string;
  text: string;
  createdAt: Time;
}

/**
 * Takes each discussion's prompt out of its rows. A topic that a student opened is one thread, and
 * its rows come back as a thread's, with no topic.
 */
export function separatePrompts(
  all: PostRow[],
  topics: TopicRow[],
  roster: FileRoster,
): { prompts: FilePrompt[]; rows: PostRow[] } {
  const byTopic = group(all, ({ topicId }) => topicId);
  const described = new Map(topics.map((topic) => [topic.id, topic]));
  const isStaff = (id: Id | null): boolean => roster.get(id ?? '')?.role === 'staff';
  const prompts: FilePrompt[] = [];
  const rows = byTopic.get(null) ?? [];
  for (const id of new Set([...described.keys(), ...byTopic.keys()])) {
    if (id === null) continue;
    const own = byTopic.get(id) ?? [];
    const topic = described.get(id);
    const first = least(own, (a, b) => a.createdAt - b.createdAt || rank(a) - rank(b));
    const createdAt = Math.min(topic?.openedAt ?? Infinity, first?.createdAt ?? Infinity);
    if (createdAt === Infinity) continue;

    const isPrompt = !topic && !!first && isStaff(first.authorId) && isTopLevel(first);
    const prompt = own.find(({ kind }) => kind === 'prompt') ?? (isPrompt ? first : undefined);
    const ids = new Set(own.map((row) => row.id));
    const isOpen = !!topic && topic.authorId !== null && !isStaff(topic.authorId);
    if (isOpen) rows.push(openingOf(topic, createdAt));
    else {
      const title = (topic ?? prompt)?.title || (own.find((row) => row.title)?.title ?? '');
      prompts.push({ id, title, text: (topic ?? prompt)?.text ?? '', createdAt });
    }
    for (const row of own) {
      if (row === prompt) continue;
      const answersTopic = row.parentId === prompt?.id || (row.parentId === id && !ids.has(id));
      const parentId = answersTopic ? null : row.parentId;
      rows.push(
        isOpen
          ? { ...row, topicId: null, threadId: id, parentId: parentId ?? openingPostId(id) }
          : { ...row, parentId },
      );
    }
  }
  return { prompts, rows };

  /** Of rows with one time, staff's comes first. */
  function rank(row: PostRow): number {
    return isStaff(row.authorId) && isTopLevel(row) ? 0 : 1;
  }
}

function isTopLevel({ id, parentId, topicId }: PostRow): boolean {
  return [null, '0', topicId, id].includes(parentId);
}

function openingOf(topic: TopicRow, createdAt: Time): PostRow {
  return {
    ...topic,
    id: openingPostId(topic.id),
    kind: 'post',
    topicId: null,
    threadId: topic.id,
    parentId: null,
    author: { name: topic.authorName, role: null, leftAt: null },
    createdAt,
  };
}

/** For entries as Canvas stores them, where a deep reply is beside the one that it answers. */
export function placeDeepReplies(rows: PostRow[]): void {
  if (rows.every(({ mentionIds }) => mentionIds.length === 0)) return;
  const entries = rows.toSorted(oldestFirst);
  const tree = new PostTree('', null, [], true);
  for (const { id, parentId, authorId, createdAt, text, mentionIds, kind } of entries)
    tree.add(id, parentId, { authorId, createdAt, text, mentionIds, deleted: kind === 'deleted' });
  tree.posts().forEach(({ parentId }, index) => {
    if (parentId !== null) entries[index]!.parentId = parentId;
  });
}

/**
 * Gives each row under a prompt the thread of its first post: that post's `thread_id` where it is
 * the only first post to have it, and else its own id. `rows` has parents before their replies.
 */
export function assignThreads(rows: PostRow[], parents: Map<PostRow, PostRow>): void {
  const claims = rollup(
    rows.filter(({ topicId, parentId }) => topicId === null || parentId === null),
    ({ length }) => length,
    ({ threadId }) => threadId,
  );
  const openIds = new Set(rows.map(({ topicId, threadId }) => topicId === null && threadId));
  for (const row of rows) {
    if (row.topicId === null) continue;
    const parent = parents.get(row);
    if (parent?.topicId === row.topicId) row.threadId = parent.threadId;
    else if (row.threadId === null || claims.get(row.threadId) !== 1) {
      const id = row.parentId !== null && !parent ? row.parentId : row.id;
      row.threadId = openIds.has(id) || claims.get(id) === 1 ? `post-${id}` : id;
    }
  }
}
