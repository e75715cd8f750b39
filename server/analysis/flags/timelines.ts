import { bisector } from 'd3-array';
import { activitiesOf, isReceived } from '../../course/activities.ts';
import type { Activity } from '../../course/activities.ts';
import { assetAuthorsOf } from '../../course/assets.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { exchangesOf } from '../../course/exchanges.ts';
import { compareIds, isStudent } from '../../course/people.ts';
import type { Id, Person, Post } from '../../course/record.ts';
import { postsById } from '../../course/threads.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';

/** Something put before classmates: a post, a comment on their work, or a shared asset. */
export interface Writing {
  at: Time;
  /** Null where it is known only from an event. */
  post: Post | null;
  /** It starts something of the student's own, as an answer to a staff prompt does. */
  opens: boolean;
  /** It answers a classmate, or the source cannot rule that out. */
  mayAnswer: boolean;
  /** When a classmate, or someone unknown, first replied to it. */
  answeredAt: Time | null;
}

/** One side of an exchange. SuiteC's export and anonymous reviews do not name the other side. */
export interface Contact {
  at: Time;
  peerId: Id | null;
}

/** What one student did and received, whatever the source. Each list is oldest first. */
export interface Timeline {
  student: Person;
  wrote: Writing[];
  gave: Contact[];
  received: Contact[];
  /** Any other sign that they were in the course. */
  seen: { at: Time }[];
}

const SHARING = new Set(['add_asset', 'export_whiteboard', 'discussion_topic', 'discussion_entry']);
const RESPONSES = new Set([
  'get_asset_comment',
  'get_asset_comment_reply',
  'get_discussion_entry_reply',
]);

const byTime = (a: { at: Time }, b: { at: Time }): number => a.at - b.at;

/** Every student, the dropped included, ordered by id. */
export const timelinesOf = memo((course: Course): Map<Id, Timeline> => {
  const timelines = new Map<Id, Timeline>(
    course.people
      .filter(({ role }) => role === 'student')
      .sort((a, b) => compareIds(a.id, b.id))
      .map((student) => [student.id, { student, wrote: [], gave: [], received: [], seen: [] }]),
  );
  for (const { fromId, toId, at } of exchangesOf(course)) {
    timelines.get(fromId ?? '')?.gave.push({ at, peerId: toId });
    timelines.get(toId ?? '')?.received.push({ at, peerId: fromId });
  }
  for (const activity of activitiesOf(course)) {
    const timeline = timelines.get(activity.actorId);
    if (timeline) add(course, timeline, activity);
  }
  for (const { student, gave, received, seen } of timelines.values()) {
    for (const at of student.visits ?? []) seen.push({ at });
    for (const list of [gave, received, seen]) list.sort(byTime);
  }
  return timelines;
});

function add(course: Course, timeline: Timeline, { action, assetId, at }: Activity): void {
  const { wrote, seen } = timeline;
  if (SHARING.has(action)) {
    const post = action.startsWith('discussion') && postsById(course).get(assetId ?? '');
    const mayAnswer = action === 'discussion_entry';
    wrote.push(
      post ? writingOf(course, post) : { at, post: null, opens: true, mayAnswer, answeredAt: null },
    );
  } else if (action === 'asset_comment') {
    wrote.push({ at, post: null, opens: false, mayAnswer: true, answeredAt: null });
  } else if (RESPONSES.has(action)) {
    if (isPaired(course, action, assetId)) return;
    // The row does not say what was answered, and their latest writing is the likeliest.
    const latest = wrote.at(-1);
    if (latest?.post === null) latest.answeredAt ??= at;
  } else if (!isReceived(action) && at - (seen.at(-1)?.at ?? -Infinity) >= HOUR) {
    seen.push({ at });
  }
}

/** Where the author of what was answered is known, `exchangesOf` already holds both sides. */
function isPaired(course: Course, action: string, assetId: Id | null): boolean {
  if (assetId === null || action === 'get_asset_comment_reply') return false;
  const known = action === 'get_discussion_entry_reply' ? postsById : assetAuthorsOf;
  return known(course).has(assetId);
}

function writingOf(course: Course, post: Post): Writing {
  const parent = post.parentId === null ? null : postsById(course).get(post.parentId);
  const answeredId = parent?.authorId ?? null;
  const answersStaff = answeredId !== null && !isStudent(course, answeredId);
  return {
    at: post.createdAt,
    post,
    opens: parent === null || (answersStaff && parent?.parentId === null),
    mayAnswer: parent !== null && !answersStaff && answeredId !== post.authorId,
    answeredAt: firstRepliesOf(course).get(post.id) ?? null,
  };
}

/** A reply whose author is deleted or anonymous may be a classmate's, so it counts. */
const firstRepliesOf = memo((course: Course): Map<Id, Time> => {
  const firstReplies = new Map<Id, Time>();
  for (const { parentId, authorId, createdAt } of course.posts) {
    if (parentId === null || firstReplies.has(parentId)) continue;
    const isOwn = authorId === postsById(course).get(parentId)?.authorId;
    if (authorId === null || (isStudent(course, authorId) && !isOwn)) {
      firstReplies.set(parentId, createdAt);
    }
  }
  return firstReplies;
});

const byAt = bisector((item: { at: Time }) => item.at);

/** The items after `from`, up to and including `to`. */
export function between<T extends { at: Time }>(items: T[], from: Time, to: Time): T[] {
  return items.slice(byAt.right(items, from), byAt.right(items, to));
}

/** The last time that they were known to be in the course. */
export function lastSignOf({ wrote, seen }: Timeline): Time {
  return Math.max(wrote.at(-1)?.at ?? -Infinity, seen.at(-1)?.at ?? -Infinity);
}

export function hadExchange({ gave, received }: Timeline, from: Time, to: Time): boolean {
  return [gave, received].some((list) => (list[byAt.right(list, from)]?.at ?? Infinity) <= to);
}
