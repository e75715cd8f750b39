import { min } from 'd3-array';
import type { Course } from '../course/course.ts';
import type { Discussion } from '../course/discussions.ts';
import { peopleById } from '../course/people.ts';
import type { Id, Post } from '../course/record.ts';
import { discussionIdOf, postsByTopic, topicsById } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { toCsv } from './csv-out.ts';
import type { PostRow } from './posts.ts';

const COLUMNS = [
  'post_id',
  'topic_id',
  'thread_id',
  'parent_id',
  'author_id',
  'author_name',
  'role',
  'created_at',
  'title',
  'text',
  'kind',
  'mention_ids',
  'left_at',
] as const;

type Cells = Partial<Record<(typeof COLUMNS)[number], string | null>> & { kind: PostRow['kind'] };

const iso = (at: Time): string => new Date(at).toISOString();

/** The course's people and posts, and the prompts of `discussions`, as `readRecord` reads them. */
export function toPostsFile(course: Course, discussions: Discussion[]): string {
  const rows = [
    ...discussions.map((discussion) => promptCells(course, discussion)),
    ...course.posts.flatMap((post) => postCells(course, post)),
    ...course.people.map(({ id, enrolments }): Cells => {
      const leftAt = enrolments.at(-1)!.to;
      return {
        kind: 'enrolment',
        post_id: `enrolment-${id}`,
        ...authorCells(course, id),
        created_at: iso(enrolments[0]!.from),
        left_at: leftAt === null ? null : iso(leftAt),
      };
    }),
  ];
  return toCsv([[...COLUMNS], ...rows.map((row) => COLUMNS.map((name) => row[name] ?? null))]);
}

function promptCells(course: Course, { id, title, root, topics, opensAt }: Discussion): Cells {
  const firstAt = min(topics, (topic) => postsByTopic(course).get(topic.id)?.[0]?.createdAt);
  const at = Math.min(Math.max(root.createdAt, opensAt ?? 0), firstAt ?? course.asOf);
  const { text } = root;
  return {
    kind: 'prompt',
    post_id: `prompt-${id}`,
    topic_id: id,
    created_at: iso(at),
    title,
    text,
  };
}

function postCells(course: Course, post: Post): Cells | [] {
  const topic = topicsById(course).get(post.topicId);
  if (!topic) return [];
  const isOpen = topic.kind === 'open';
  return {
    kind: post.deleted ? 'deleted' : 'post',
    post_id: post.id,
    topic_id: isOpen ? null : discussionIdOf(topic),
    thread_id: post.threadId,
    parent_id: post.parentId,
    ...(post.authorId !== null && authorCells(course, post.authorId)),
    created_at: iso(post.createdAt),
    title: isOpen && post.parentId === null ? topic.title : null,
    text: post.text,
    mention_ids: post.mentionIds.join(' '),
  };
}

function authorCells(course: Course, id: Id): Omit<Cells, 'kind'> {
  const person = peopleById(course).get(id);
  const role = person?.role === 'student' ? 'student' : 'instructor';
  return { author_id: id, author_name: person?.name ?? null, role };
}
