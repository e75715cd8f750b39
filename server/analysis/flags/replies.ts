import type { Course } from '../../course/course.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { isStudent } from '../../course/people.ts';
import { postsByTopic, topicsById } from '../../course/threads.ts';
import { cyclesOf, isRegular } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import type { Writing } from '../../course/writings.ts';
import { replyRatesOf, writingsInCycles } from './reply-rates.ts';
import type { CycleWriting } from './reply-rates.ts';
import {
  FEWEST_CYCLES,
  HIGHEST_CHANCE,
  LONG_NOT_ANSWERING,
  TIME_TO_BE_ANSWERED,
  VOLUNTARY,
} from './thresholds.ts';
import type { Timeline } from './timelines.ts';
import { countPosts } from './words.ts';

export function unanswered(course: Course, { wrote, received }: Timeline): string | null {
  const since = writingsSince(wrote, received, ({ answeredAt }) => answeredAt !== null);
  if (since.length < FEWEST_CYCLES) return null;
  const run = runOf(
    course,
    since.filter(({ at }) => at <= course.asOf - TIME_TO_BE_ANSWERED),
  );
  const chance = product(run, ({ writing, cycle }) => {
    const { openingsUnanswered, repliesUnanswered } = replyRatesOf(course).get(cycle)!;
    return writing.opens ? openingsUnanswered : repliesUnanswered;
  });
  const isNever = since.length === wrote.length && received.length === 0;
  const isLongRun = isRegular(course)
    ? cyclesIn(run).length >= FEWEST_CYCLES &&
      chance <= (isNever ? HIGHEST_CHANCE.neverAnswered : HIGHEST_CHANCE.unanswered)
    : cyclesOf(course).length >= FEWEST_CYCLES &&
      run.length >= VOLUNTARY.fewestPosts &&
      chance <= HIGHEST_CHANCE.voluntary;
  if (!isLongRun && !(isNever && chance <= HIGHEST_CHANCE.unanswered)) return null;
  return `No classmate has replied to ${isNever ? 'any of their' : 'their last'} ${countPosts(since)}`;
}

export function answersNobody(course: Course, { wrote, gave }: Timeline): string | null {
  const since = writingsSince(wrote, gave, ({ mayAnswer }) => mayAnswer);
  const lastAnswerAt = wrote[wrote.length - since.length - 1]?.at ?? -Infinity;
  const run = runOf(course, since).filter(
    ({ writing, cycle }) => cycle.from > lastAnswerAt && hadCompany(course, writing),
  );
  const cycles = cyclesIn(run);
  const chance = product(cycles, (cycle) => replyRatesOf(course).get(cycle)!.notAnswering);
  const isLong =
    cycles.length >= LONG_NOT_ANSWERING.cycles &&
    chance <= LONG_NOT_ANSWERING.usualShare ** cycles.length;
  const isEvident = isRegular(course)
    ? chance <= HIGHEST_CHANCE.notAnswering || isLong
    : run.length >= VOLUNTARY.fewestPosts && chance <= HIGHEST_CHANCE.voluntary;
  if (cycles.length < FEWEST_CYCLES || !isEvident) return null;
  return `None of their ${since.length === wrote.length ? '' : 'last '}${countPosts(since)} replies to a classmate`;
}

/** What they wrote after their last exchange, and after the last writing that `endsRun`. */
function writingsSince(
  wrote: Writing[],
  exchanges: Exchange[],
  endsRun: (writing: Writing) => boolean,
): Writing[] {
  const exchangeAt = exchanges.at(-1)?.at ?? -Infinity;
  return wrote.slice(
    wrote.findLastIndex((writing) => writing.at <= exchangeAt || endsRun(writing)) + 1,
  );
}

/** Empty once they have stopped writing, which calls for other help. */
function runOf(course: Course, writings: Writing[]): CycleWriting[] {
  const run = writingsInCycles(course, writings);
  const recent = cyclesOf(course).slice(-FEWEST_CYCLES);
  return run.some(({ cycle }) => recent.includes(cycle)) ? run : [];
}

function cyclesIn(run: CycleWriting[]): Turnout[] {
  return [...new Set(run.map(({ cycle }) => cycle))];
}

/** False where they were the only member of their group to post. */
function hadCompany(course: Course, { post }: Writing): boolean {
  if (!post || !topicsById(course).get(post.topicId)?.group) return true;
  const posts = postsByTopic(course).get(post.topicId)!;
  return posts.some(({ authorId }) => authorId !== post.authorId && isStudent(course, authorId));
}

function product<T>(items: T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total * valueOf(item), 1);
}
