import { group, sort } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { exchangesByStudent } from '../../course/exchanges.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Post } from '../../course/record.ts';
import { postsByAuthor, postsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { isByStaff, postView } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import type { Scope } from '../scope/scope.ts';

const SHOWN = 6;
const RECEIVED = { reply: 'Answered by', mention: 'Mentioned by', comment: 'Got a comment from' };

interface Happening {
  at: Time;
  verb: string;
  /** Whom the verb leads to, if anyone. */
  otherId: Id | null;
  post: Post | undefined;
}

export interface Moment {
  at: Time;
  verb: string;
  name: string;
  post: PostView | null;
}

/** Their latest posts and the answers that they got, newest first, as far as the reader may see. */
export function timelineOf(scope: Scope, studentId: Id): Moment[] {
  const { course, mayView } = scope;
  const nameOf = (id: Id): string =>
    (mayView(id) ? peopleById(course).get(id)?.name : undefined) ?? 'a classmate';
  return sort(happeningsOf(course, studentId), ({ at }) => -at)
    .slice(0, SHOWN)
    .map(({ at, verb, otherId, post }) => ({
      at,
      verb,
      name: otherId === null ? '' : nameOf(otherId),
      post: post && mayView(post.authorId) ? postView(scope, post) : null,
    }));
}

function answeredIn(course: Course, { parentId }: Post): Id | null {
  return postsById(course).get(parentId ?? '')?.authorId ?? null;
}

const staffAnswersOf = memo((course: Course) =>
  group(
    course.posts.filter((post) => isByStaff(course, post)),
    (post) => answeredIn(course, post),
  ),
);

function happeningsOf(course: Course, studentId: Id): Happening[] {
  const written = (postsByAuthor(course).get(studentId) ?? []).map((post) => {
    const answeredId = answeredIn(course, post);
    const otherId = answeredId === studentId ? null : answeredId;
    return { at: post.createdAt, verb: otherId === null ? 'Posted' : 'Answered', otherId, post };
  });
  const fromStaff = (staffAnswersOf(course).get(studentId) ?? []).map((post) => ({
    at: post.createdAt,
    verb: 'Staff answer from',
    otherId: post.authorId,
    post,
  }));
  const exchanged = (exchangesByStudent(course).get(studentId) ?? []).flatMap((exchange) => {
    const { at, kind, fromId, toId, postId } = exchange;
    const post = postsById(course).get(postId ?? '');
    if (toId === studentId) return { at, verb: RECEIVED[kind], otherId: fromId, post };
    return post ? [] : { at, verb: 'Commented on work by', otherId: toId, post };
  });
  return [...written, ...fromStaff, ...exchanged];
}
