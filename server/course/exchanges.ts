import { eventsBesidePosts } from './activities.ts';
import { assetAuthorsOf } from './assets.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { mentionedIn } from './mentions.ts';
import { isStudent } from './people.ts';
import { linkedPost, linkedPostsOf, mayBeClassmates } from './post-links.ts';
import type { LinkedPost } from './post-links.ts';
import type { CourseEvent, Id } from './record.ts';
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
export const exchangesOf = memo((course: Course): Exchange[] => {
  const exchanges: Exchange[] = [];
  for (const linked of linkedPostsOf(course)) {
    if (!mayBeClassmates(linked)) continue;
    const reply = exchangeWithParent(linked);
    if (reply) exchanges.push(reply);
    const { id: postId, threadId, authorId: fromId, createdAt: at } = linked.post;
    for (const toId of mentionedIn(course, linked.post)) {
      if (toId === fromId || toId === reply?.toId || !isStudent(course, toId)) continue;
      exchanges.push({ fromId, toId, at, kind: 'mention', postId, threadId });
    }
  }
  for (const event of eventsBesidePosts(course)) exchanges.push(...exchangesByEvent(course, event));
  return exchanges.sort((a, b) => a.at - b.at);
});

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
  return new Set(
    exchanges.map((exchange) => partnerIn(exchange, studentId)).filter((id) => id !== null),
  );
}

/** The exchange that a post makes with the one that it answers, if both are by classmates. */
function exchangeWithParent({ post, parent }: LinkedPost): Exchange | null {
  const { id: postId, threadId, authorId: fromId, createdAt: at } = post;
  if (!parent || !mayBeClassmates(parent) || parent.post.authorId === fromId) return null;
  return { fromId, toId: parent.post.authorId, at, kind: 'reply', postId, threadId };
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
  if (action === 'get_discussion_entry_reply') return linkedPost(course, assetId) !== undefined;
  return assetAuthorsOf(course).has(assetId);
}
