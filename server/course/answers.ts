// Each of these looks only inside one thread, so a part of a course gives the same result as the whole.
import { takesReplies } from './audience.ts';
import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { isStudent } from './people.ts';
import type { Id, Post } from './record.ts';
import { postsById } from './threads.ts';
import type { Thread } from './threads.ts';
import type { Time } from './time.ts';

/** When each answered post got its first live reply, at any depth, from a classmate or someone anonymous. */
const answerTimesOf = memo((course: CoursePart): Map<Id, Time> => {
  const posts = postsById(course);
  const times = new Map<Id, Time>();
  // The writers under each post. Two are enough to answer everything above it, whoever wrote that.
  const writersUnder = new Map<Id, (Id | null)[]>();
  for (const { parentId, authorId, deleted, createdAt } of course.posts) {
    if (deleted || (authorId !== null && !isStudent(course, authorId))) continue;
    for (let post = posts.get(parentId ?? ''); post; post = posts.get(post.parentId ?? '')) {
      const writers = writersUnder.get(post.id) ?? [];
      if (writers.length === 2 || writers.includes(authorId)) break;
      writersUnder.set(post.id, [...writers, authorId]);
      const isOwn = authorId !== null && authorId === post.authorId;
      if (!isOwn && !times.has(post.id)) times.set(post.id, createdAt);
    }
  }
  return times;
});

export function answeredAt(course: CoursePart, { id }: Post): Time | null {
  return answerTimesOf(course).get(id) ?? null;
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
