import { eventsBesidePosts } from './activities.ts';
import { assetAuthorsOf } from './assets.ts';
import type { Course, CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { mentionedIn } from './mentions.ts';
import { isStudent } from './people.ts';
import type { CourseEvent, Id, Post } from './record.ts';
import { postsById } from './threads.ts';
import type { Time } from './time.ts';

export const EXCHANGE_KINDS = ['reply', 'mention', 'comment'] as const;

/** A student answers, mentions, comments on or reviews another. It counts for both. */
export interface Exchange {
  /** One of the two is null where the source hides the partner. */
  fromId: Id | null;
  toId: Id | null;
  at: Time;
  kind: (typeof EXCHANGE_KINDS)[number];
  /** The post that made it. Null where it is known only from an event. */
  postId: Id | null;
  threadId: Id | null;
}

/** Only an exchange between two known students draws a tie. */
export interface NamedExchange extends Exchange {
  fromId: Id;
  toId: Id;
}

/** The events by which SuiteC tells a student of a response, without saying whose. */
const RESPONSES = new Map<string, Exchange['kind']>([
  ['get_asset_comment', 'comment'],
  ['get_asset_comment_reply', 'comment'],
  ['get_discussion_entry_reply', 'reply'],
]);

/** Oldest first. */
export const exchangesOf = memo((course: Course): Exchange[] =>
  [
    ...course.posts.flatMap((post) => exchangesByPost(course, post)),
    ...eventsBesidePosts(course).flatMap((event) => exchangesByEvent(course, event)),
  ].sort((a, b) => a.at - b.at),
);

export function isNamed(exchange: Exchange): exchange is NamedExchange {
  return exchange.fromId !== null && exchange.toId !== null;
}

/** The exchanges that draw ties, oldest first. */
export const namedExchangesOf = memo((course: Course): NamedExchange[] =>
  exchangesOf(course).filter(isNamed),
);

/** Each student's exchanges in both directions, oldest first. */
export const exchangesByStudent = memo((course: Course): Map<Id, Exchange[]> => {
  const byStudent = new Map<Id, Exchange[]>(course.people.map(({ id }) => [id, []]));
  for (const exchange of exchangesOf(course)) {
    if (exchange.fromId !== null) byStudent.get(exchange.fromId)?.push(exchange);
    if (exchange.toId !== null) byStudent.get(exchange.toId)?.push(exchange);
  }
  return byStudent;
});

/** The other side of one of a student's exchanges. Null where it is hidden. */
export function partnerIn({ fromId, toId }: Exchange, studentId: Id): Id | null {
  return fromId === studentId ? toId : fromId;
}

/** The classmates with whom a student has a tie. */
export function partnerIdsOf(course: Course, studentId: Id): Set<Id> {
  const exchanges = exchangesByStudent(course).get(studentId) ?? [];
  return new Set(exchanges.flatMap((exchange) => partnerIn(exchange, studentId) ?? []));
}

/** The exchange that a post makes with the one that it answers, if both are by classmates. */
function exchangeByReply(course: CoursePart, post: Post): Exchange | null {
  const { id: postId, threadId, authorId: fromId, createdAt: at, parentId } = post;
  const parent = postsById(course).get(parentId ?? '');
  if (!parent || parent.authorId === fromId) return null;
  if (!mayBeClassmates(course, post) || !mayBeClassmates(course, parent)) return null;
  return { fromId, toId: parent.authorId, at, kind: 'reply', postId, threadId };
}

function mayBeClassmates(course: CoursePart, { authorId, deleted }: Post): boolean {
  return !deleted && (authorId === null || isStudent(course, authorId));
}

function exchangesByPost(course: Course, post: Post): Exchange[] {
  const { id: postId, threadId, authorId: fromId, createdAt: at } = post;
  if (!mayBeClassmates(course, post)) return [];
  const reply = exchangeByReply(course, post);
  const exchanges = reply ? [reply] : [];
  for (const toId of mentionedIn(course, post)) {
    if (toId === fromId || toId === reply?.toId || !isStudent(course, toId)) continue;
    exchanges.push({ fromId, toId, at, kind: 'mention', postId, threadId });
  }
  return exchanges;
}

function exchangesByEvent(course: Course, event: CourseEvent): Exchange[] {
  const { action, actorId, assetId, at } = event;
  const kind = action === 'asset_comment' ? 'comment' : RESPONSES.get(action);
  if (!kind || !isStudent(course, actorId)) return [];
  if (action !== 'asset_comment') {
    return isToldByOtherSide(course, event)
      ? []
      : [{ fromId: null, toId: actorId, at, kind, postId: null, threadId: null }];
  }
  const authorIds = assetId === null ? undefined : assetAuthorsOf(course).get(assetId);
  if (authorIds?.has(actorId)) return [];
  const toIds = authorIds ? [...authorIds].filter((id) => isStudent(course, id)) : [null];
  return toIds.map((toId) => ({ fromId: actorId, toId, at, kind, postId: null, threadId: null }));
}

/** Where the author of what was answered is known, the answer itself has made the exchange. */
function isToldByOtherSide(course: Course, { action, assetId }: CourseEvent): boolean {
  if (assetId === null || action === 'get_asset_comment_reply') return false;
  const known = action === 'get_discussion_entry_reply' ? postsById : assetAuthorsOf;
  return known(course).has(assetId);
}
