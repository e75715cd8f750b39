import { sort } from 'd3-array';
import { LATEST_EXCHANGES } from '../../analysis/participation.ts';
import type { CoursePart } from '../../course/course.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Post } from '../../course/record.ts';
import { postsByAuthor, postsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { isByStaff, postView } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import type { Scope } from '../scope/scope.ts';

const RECEIVED = { reply: 'Answered by', mention: 'Mentioned by', comment: 'Got a comment from' };

interface Happening {
  at: Time;
  verb: string;
  /** Whom the verb leads to, if anyone. Null where the source hides them. */
  otherId?: Id | null;
  post: Post | undefined;
}

export interface Moment {
  at: Time;
  verb: string;
  name: string;
  post: PostView | null;
}

/** Their latest posts and the answers that they got, newest first, as far as the reader may see. */
export function timelineOf(
  scope: Scope,
  part: CoursePart,
  studentId: Id,
  exchanges: Exchange[],
): Moment[] {
  const { course, mayView } = scope;
  const nameOf = (id: Id | null): string =>
    (mayView(id) ? peopleById(course).get(id ?? '')?.name : undefined) ?? 'a classmate';
  return sort(happeningsOf(part, studentId, exchanges), ({ at }) => -at)
    .slice(0, LATEST_EXCHANGES)
    .map(({ at, verb, otherId, post }) => ({
      at,
      verb,
      name: otherId === undefined ? '' : nameOf(otherId),
      post: post && mayView(post.authorId) ? postView(scope, part, post) : null,
    }));
}

function answeredIn(course: CoursePart, { parentId }: Post): Id | null {
  return postsById(course).get(parentId ?? '')?.authorId ?? null;
}

function happeningsOf(course: CoursePart, studentId: Id, exchanges: Exchange[]): Happening[] {
  const written = (postsByAuthor(course).get(studentId) ?? []).map((post) => {
    const answeredId = answeredIn(course, post);
    return answeredId === null || answeredId === studentId
      ? { at: post.createdAt, verb: 'Posted', post }
      : { at: post.createdAt, verb: 'Answered', otherId: answeredId, post };
  });
  const fromStaff = course.posts
    .filter((post) => isByStaff(course, post) && answeredIn(course, post) === studentId)
    .map((post) => ({
      at: post.createdAt,
      verb: 'Staff answer from',
      otherId: post.authorId,
      post,
    }));
  const exchanged = exchanges.map(({ at, kind, fromId, toId, postId }) => {
    const post = postsById(course).get(postId ?? '');
    return toId === studentId
      ? { at, verb: RECEIVED[kind], otherId: fromId, post }
      : { at, verb: 'Commented on work by', otherId: toId, post };
  });
  return [...written, ...fromStaff, ...exchanged];
}
