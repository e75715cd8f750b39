import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import type { Post, Topic } from '../../course/record.ts';
import {
  awaitsClassmate,
  isListed,
  linkTo,
  openingPostId,
  postsById,
  threadsOf,
  topicsById,
} from '../../course/threads.ts';
import type { Thread } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { clip } from '../format/labels.ts';
import type { Scope } from '../scope/scope.ts';

const TITLE_LENGTH = 80;
const EXCERPT_LENGTH = 240;

export interface PostView {
  topicTitle: string;
  /** Longer than the two lines that a page shows of it. */
  excerpt: string;
  at: Time;
  url: string | null;
}

/** For a post by someone whom the reader may see. */
export function postView(scope: Scope, post: Post): PostView {
  const topic = topicsById(scope.course).get(post.topicId);
  return {
    topicTitle:
      topic && mayName(scope, topic) ? clip(topic.title, TITLE_LENGTH) : 'A classmate’s discussion',
    excerpt: mayQuote(scope, post) ? post.text.slice(0, EXCERPT_LENGTH) : '',
    at: post.createdAt,
    url: topic ? linkTo(topic, post) : null,
  };
}

export function isByStaff(course: Course, { authorId }: Post): boolean {
  return peopleById(course).get(authorId ?? '')?.role === 'staff';
}

/** A post tends to name and quote the classmates whom it addresses. */
function mayQuote({ course, mayView }: Scope, { parentId, mentionIds }: Post): boolean {
  const parent = postsById(course).get(parentId ?? '');
  return mentionIds.every(mayView) && (!parent || mayView(parent.authorId));
}

/** A title that a student wrote is that student's text. */
function mayName({ course, mayView }: Scope, topic: Topic): boolean {
  const opening = postsById(course).get(openingPostId(topic.id));
  return topic.kind === 'prompt' || mayView(opening?.authorId ?? null);
}

/** Threads that students in scope opened and no classmate has answered, oldest first. */
export const unansweredThreadsOf = memo(({ course, ids }: Scope): Thread[] =>
  [...threadsOf(course).values()].filter(
    (thread) =>
      ids.has(thread.opening.authorId ?? '') &&
      awaitsClassmate(course, thread) &&
      !isListed(thread.topic, course.settings.excludedTopicIds),
  ),
);
