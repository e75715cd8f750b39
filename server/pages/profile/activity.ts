import { groups, sort } from 'd3-array';
import { exchangesByStudent } from '../../course/exchanges.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Post } from '../../course/record.ts';
import { postsByAuthor, postsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { SERIES_COLOURS } from '../charts/plot.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { countByWeek } from '../staff/activity.ts';
import { weekLabelsOf } from '../staff/dates.ts';
import { personView } from '../staff/person.ts';
import type { PersonView } from '../staff/person.ts';
import { postView } from '../staff/posts.ts';
import type { PostView } from '../staff/posts.ts';
import type { Scope } from '../staff/scope.ts';

const MOMENTS_SHOWN = 6;

function exchangesOfStudent({ course }: Scope, studentId: Id): Exchange[] {
  return exchangesByStudent(course).get(studentId) ?? [];
}

/** Null for a student who has had no exchange. */
export function exchangeChart(scope: Scope, studentId: Id): Chart | null {
  const { course } = scope;
  const exchanges = exchangesOfStudent(scope, studentId);
  if (exchanges.length === 0) return null;
  const weekly = (side: 'fromId' | 'toId'): number[] =>
    countByWeek(
      course,
      exchanges.filter((exchange) => exchange[side] === studentId),
    );
  return weeklyChart({
    title: 'Exchanges each week',
    weeks: weekLabelsOf(course),
    series: [
      { name: 'Answers given', values: weekly('fromId') },
      { name: 'Answers received', values: weekly('toId'), colour: SERIES_COLOURS.at(-1) },
    ],
    kind: 'bars',
    width: 700,
    height: 170,
  });
}

export interface Partner {
  person: PersonView;
  /** False once they have left the course. */
  hasProfile: boolean;
  given: number;
  received: number;
}

/** The classmates whom the reader may see, most exchanges first. */
export function partnersOf(scope: Scope, studentId: Id): Partner[] {
  const byPartner = groups(exchangesOfStudent(scope, studentId), ({ fromId, toId }) =>
    fromId === studentId ? toId : fromId,
  );
  return sort(byPartner, ([, exchanges]) => -exchanges.length).flatMap(([id, exchanges]) => {
    const partner = peopleById(scope.course).get(id);
    if (!partner || !scope.mayView(id)) return [];
    const given = exchanges.filter(({ toId }) => toId === id).length;
    const received = exchanges.length - given;
    return { person: personView(partner), hasProfile: scope.ids.has(id), given, received };
  });
}

export interface Moment {
  at: Time;
  verb: string;
  /** Whom the verb leads to, if anyone. */
  name: string;
  post: PostView | null;
}

const RECEIVED = { reply: 'Answered by', mention: 'Mentioned by', comment: 'Got a comment from' };

/** Their latest posts and the answers that they got, newest first. */
export function timelineOf(scope: Scope, studentId: Id): Moment[] {
  const { course, mayView } = scope;
  const nameOf = (id: Id | null): string =>
    (mayView(id) ? peopleById(course).get(id ?? '')?.name : undefined) ?? 'a classmate';
  const shown = (post: Post | undefined): PostView | null =>
    post && mayView(post.authorId) ? postView(scope, post) : null;

  const posts = postsByAuthor(course).get(studentId) ?? [];
  const written = posts.slice(-MOMENTS_SHOWN).map((post): Moment => {
    const answeredId = postsById(course).get(post.parentId ?? '')?.authorId ?? null;
    const isAnswer = answeredId !== null && answeredId !== studentId;
    const deed = isAnswer
      ? { verb: 'Answered', name: nameOf(answeredId) }
      : { verb: 'Posted', name: '' };
    return { at: post.createdAt, ...deed, post: shown(post) };
  });
  const others = exchangesOfStudent(scope, studentId)
    .filter(({ toId, postId }) => toId === studentId || postId === null)
    .slice(-MOMENTS_SHOWN)
    .map(({ at, kind, fromId, toId, postId }): Moment => {
      if (fromId === studentId)
        return { at, verb: 'Commented on work by', name: nameOf(toId), post: null };
      const post = shown(postsById(course).get(postId ?? ''));
      return { at, verb: RECEIVED[kind], name: nameOf(fromId), post };
    });
  return sort([...written, ...others], ({ at }) => -at).slice(0, MOMENTS_SHOWN);
}
