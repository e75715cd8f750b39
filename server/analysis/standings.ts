// What a student's own page needs from the whole course, so that it loads few threads.
import { sort } from 'd3-array';
import { isAnswered } from '../course/answers.ts';
import { appended } from '../course/appended.ts';
import { takesReplies } from '../course/audience.ts';
import { contributionsTo } from '../course/contributions.ts';
import type { Course, CoursePart } from '../course/course.ts';
import { isStudent } from '../course/people.ts';
import { linkedPostsOf } from '../course/post-links.ts';
import type { Id, Post } from '../course/record.ts';
import { discussionIdOf, postsByAuthor, threadsOf, topicsById } from '../course/threads.ts';
import type { Thread } from '../course/threads.ts';
import { WEEK } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { onlyPartnerOf } from './groups/connection.ts';
import type { StudentSummary } from './score.ts';

const MOST_ANSWERS = 3;
const ANSWERS_KEPT_FOR = WEEK;
const MOST_OPEN_THREADS = 20;

/** One student's live posts in one topic. */
export interface Written {
  topicId: Id;
  threadIds: Id[];
  /** The posts that they have answered. */
  parentIds: Id[];
  /** These two are as a requirement counts them. It adds up a discussion's copies. */
  firstPostAt: Time | null;
  replyTimes: Time[];
}

export interface Standing {
  id: Id;
  written: Written[];
  /** The week's replies to their posts, the latest first. */
  answers: Pick<Post, 'id' | 'threadId'>[];
  onlyPartnerId: Id | null;
}

/** Threads under one prompt that anyone who may reply there could answer. */
export interface OpenThreads {
  id: Id;
  threadIds: Id[];
}

export function writtenBy(course: CoursePart, studentId: Id): Written[] {
  const byTopic = new Map<Id, Written>();
  for (const { topicId, threadId, parentId } of postsByAuthor(course).get(studentId) ?? []) {
    let written = byTopic.get(topicId);
    if (!written) {
      const topic = topicsById(course).get(topicId);
      const own = topic && contributionsTo(course, { id: discussionIdOf(topic) }).get(studentId);
      const timesOf = (posts: Post[] = []): Time[] =>
        posts.filter((post) => post.topicId === topicId).map(({ createdAt }) => createdAt);
      written = {
        topicId,
        threadIds: [],
        parentIds: [],
        firstPostAt: timesOf(own?.firstPosts)[0] ?? null,
        replyTimes: timesOf(own?.replies),
      };
      byTopic.set(topicId, written);
    }
    if (!written.threadIds.includes(threadId))
      written.threadIds = appended(written.threadIds, threadId);
    if (parentId !== null) written.parentIds = appended(written.parentIds, parentId);
  }
  return [...byTopic.values()];
}

export function nothingIn(topicId: Id): Written {
  return { topicId, threadIds: [], parentIds: [], firstPostAt: null, replyTimes: [] };
}

export function standingsOf(course: Course, students: StudentSummary[]): Standing[] {
  const answers = new Map<Id, Standing['answers']>();
  for (const { post, parent, writer } of linkedPostsOf(course).toReversed()) {
    if (course.asOf - post.createdAt > ANSWERS_KEPT_FOR) break;
    const toId = parent?.post.authorId ?? null;
    if (writer === 'deleted' || toId === null || toId === post.authorId) continue;
    const own = answers.get(toId) ?? [];
    if (own.length < MOST_ANSWERS)
      answers.set(toId, [...own, { id: post.id, threadId: post.threadId }]);
  }
  return students.map((student) => ({
    id: student.id,
    written: writtenBy(course, student.id),
    answers: answers.get(student.id) ?? [],
    onlyPartnerId: onlyPartnerOf(course, student.id, student),
  }));
}

/** For each prompt that takes replies: the unanswered first, then those with the fewest posts. */
export function openThreadsOf(course: CoursePart): OpenThreads[] {
  const byTopic = new Map<Id, Thread[]>(
    course.topics
      .filter((topic) => topic.kind === 'prompt' && takesReplies(topic, course.asOf))
      .map(({ id }) => [id, []]),
  );
  for (const thread of threadsOf(course).values()) {
    if (isStudent(course, thread.opening.authorId)) byTopic.get(thread.topic.id)?.push(thread);
  }
  return Array.from(byTopic, ([id, threads]) => ({
    id,
    threadIds: sort(threads, ({ opening, posts }) =>
      isAnswered(course, opening) ? posts.length : 0,
    )
      .slice(0, MOST_OPEN_THREADS)
      .map((thread) => thread.id),
  }));
}
