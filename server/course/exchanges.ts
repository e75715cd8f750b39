import { assetAuthorsOf } from './assets.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { isStudent } from './people.ts';
import type { Id } from './record.ts';
import { postsById } from './threads.ts';
import type { Time } from './time.ts';

/** A student answers, mentions or comments on another student's work. It counts for both. */
export interface Exchange {
  fromId: Id;
  toId: Id;
  at: Time;
  kind: 'reply' | 'mention' | 'comment';
  /** The post that made it. Null for a comment on other work. */
  postId: Id | null;
}

/** Oldest first. */
export const exchangesOf = memo((course: Course): Exchange[] => {
  const exchanges: Exchange[] = [];
  const add = (fromId: Id, toId: Id | null, rest: Omit<Exchange, 'fromId' | 'toId'>): void => {
    if (toId !== fromId && isStudent(course, toId)) exchanges.push({ fromId, toId, ...rest });
  };

  const posts = postsById(course);
  for (const { id: postId, authorId, parentId, mentionIds, createdAt: at } of course.posts) {
    if (!isStudent(course, authorId)) continue;
    const answeredId = parentId === null ? null : (posts.get(parentId)?.authorId ?? null);
    add(authorId, answeredId, { at, kind: 'reply', postId });
    for (const mentionedId of mentionIds) {
      if (mentionedId !== answeredId) add(authorId, mentionedId, { at, kind: 'mention', postId });
    }
  }

  const authors = assetAuthorsOf(course);
  for (const { action, actorId, assetId, at } of course.events) {
    if (action !== 'asset_comment' || assetId === null || !isStudent(course, actorId)) continue;
    const authorIds = authors.get(assetId);
    if (!authorIds || authorIds.has(actorId)) continue;
    for (const authorId of authorIds) add(actorId, authorId, { at, kind: 'comment', postId: null });
  }
  return exchanges.sort((a, b) => a.at - b.at);
});

/** Each student's exchanges in both directions, oldest first. */
export const exchangesByStudent = memo((course: Course): Map<Id, Exchange[]> => {
  const byStudent = new Map<Id, Exchange[]>(course.people.map(({ id }) => [id, []]));
  for (const exchange of exchangesOf(course)) {
    byStudent.get(exchange.fromId)?.push(exchange);
    byStudent.get(exchange.toId)?.push(exchange);
  }
  return byStudent;
});
