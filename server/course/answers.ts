// Each of these looks only inside one thread, so a part of a course gives the same result as the whole.
import { takesReplies } from './audience.ts';
import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { isStudent } from './people.ts';
import { linkedPost, linkedPostsOf, mayBeClassmates } from './post-links.ts';
import type { Id, Post } from './record.ts';
import type { Thread } from './threads.ts';
import type { Time } from './time.ts';

/**
 * For each of `linkedPostsOf`, when it got its first live reply, at any depth, from a classmate or
 * someone anonymous.
 */
export const answerTimesOf = memo((course: CoursePart): (Time | null)[] => {
  const posts = linkedPostsOf(course);
  const times = posts.map((): Time | null => null);
  // Two writers under a post are enough to answer everything above it, whoever wrote that.
  const firstWriterUnder = posts.map((): Id | null | undefined => undefined);
  const hasTwoUnder = new Uint8Array(posts.length);
  for (const reply of posts) {
    if (!mayBeClassmates(reply)) continue;
    const { authorId, createdAt } = reply.post;
    for (let above = reply.parent; above; above = above.parent) {
      const { index, post } = above;
      if (hasTwoUnder[index] || firstWriterUnder[index] === authorId) break;
      if (firstWriterUnder[index] === undefined) firstWriterUnder[index] = authorId;
      else hasTwoUnder[index] = 1;
      if (authorId === null || authorId !== post.authorId) times[index] ??= createdAt;
    }
  }
  return times;
});

export function answeredAt(course: CoursePart, { id }: Post): Time | null {
  const linked = linkedPost(course, id);
  return linked ? answerTimesOf(course)[linked.index]! : null;
}

export function isAnswered(course: CoursePart, post: Post): boolean {
  return answeredAt(course, post) !== null;
}

/** A student opened it, it is not answered, and it can still be replied to. */
export function isWaiting(course: CoursePart, { topic, opening }: Thread, now: Time): boolean {
  return (
    isStudent(course, opening.authorId) && !isAnswered(course, opening) && takesReplies(topic, now)
  );
}
