// What pages show of who posted and who talked with whom, so that they need not read every post.
import { isWaiting } from '../course/answers.ts';
import { afterClassDays, countByWeek } from '../course/calendar.ts';
import type { Course } from '../course/course.ts';
import { exchangesByStudent, partnerIn } from '../course/exchanges.ts';
import type { Exchange } from '../course/exchanges.ts';
import type { Id } from '../course/record.ts';
import { isExcluded, threadsOf } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { calendarOf } from '../course/weeks.ts';
import { postsAmong, writingsByStudent } from '../course/writings.ts';

/** An answer after more days of class than this comes too late to start a conversation. */
const LONGEST_WAIT_DAYS = 14;
export const LATEST_EXCHANGES = 6;

export interface ParticipationCounts {
  posts: number;
  /** Exchanges, by their direction. */
  given: number;
  received: number;
  lastExchangeAt: Time | null;
  /** Exchanges in each week of the calendar. */
  weekly: number[];
}

/** A student's exchanges in one direction, oldest first. Columns load far faster than rows. */
export interface ExchangeColumns {
  times: Time[];
  /** Null where the source hides the partner. */
  partnerIds: (Id | null)[];
  kinds: Exchange['kind'][];
}

export interface ParticipationDetail {
  given: ExchangeColumns;
  received: ExchangeColumns;
  /** In full, oldest first, leaving out those that their own posts made. */
  latestExchanges: Exchange[];
  /** Of every post, comment and shared asset, oldest first. */
  writingTimes: Time[];
  /** When each answered one got its answer. */
  answerTimes: Time[];
  /** In each week of the calendar. */
  weeklyPosts: number[];
}

export interface WaitingThread {
  id: Id;
  topicId: Id;
  authorId: Id;
}

export function measureParticipation(
  course: Course,
  studentId: Id,
): ParticipationDetail & { participation: ParticipationCounts } {
  const calendar = calendarOf(course);
  const exchanges = exchangesByStudent(course).get(studentId)!;
  const writings = writingsByStudent(course).get(studentId)!;
  const postTimes = timesOf(postsAmong(writings));
  const columnsOf = (side: 'fromId' | 'toId'): ExchangeColumns => {
    const rows = exchanges.filter((exchange) => exchange[side] === studentId);
    return {
      times: timesOf(rows),
      partnerIds: rows.map((exchange) => partnerIn(exchange, studentId)),
      kinds: rows.map(({ kind }) => kind),
    };
  };
  const [given, received] = [columnsOf('fromId'), columnsOf('toId')];
  return {
    participation: {
      posts: postTimes.length,
      given: given.times.length,
      received: received.times.length,
      lastExchangeAt: exchanges.at(-1)?.at ?? null,
      weekly: countByWeek(calendar, timesOf(exchanges)),
    },
    given,
    received,
    latestExchanges: exchanges
      .filter(({ toId, postId }) => toId === studentId || postId === null)
      .slice(-LATEST_EXCHANGES),
    writingTimes: timesOf(writings),
    answerTimes: writings.map(({ answeredAt }) => answeredAt).filter((at) => at !== null),
    weeklyPosts: countByWeek(calendar, postTimes),
  };
}

/** The waiting threads that an answer would still help, oldest first. */
export function findWaitingThreads(course: Course): WaitingThread[] {
  const calendar = calendarOf(course);
  return [...threadsOf(course).values()]
    .filter(
      (thread) =>
        course.asOf < afterClassDays(calendar, thread.opening.createdAt, LONGEST_WAIT_DAYS) &&
        isWaiting(course, thread, course.asOf) &&
        !isExcluded(course, thread.topic.id),
    )
    .map(({ id, topic, opening }) => ({ id, topicId: topic.id, authorId: opening.authorId! }));
}

function timesOf(items: { at: Time }[]): Time[] {
  return items.map(({ at }) => at);
}
