import type { Course } from '../../course/course.ts';
import { isStudent } from '../../course/people.ts';
import { topicsById } from '../../course/threads.ts';
import { DAY } from '../../course/time.ts';
import { cyclesOf, isRegular } from './cycles.ts';
import type { ClassWeek } from './cycles.ts';
import { entriesOf, habitsOf } from './habits.ts';
import type { Entry } from './habits.ts';
import { postsByTopic } from './prompts.ts';
import type { Contact, Timeline, Writing } from './timelines.ts';
import { countPosts } from './words.ts';

const FEWEST_CYCLES = 2;
/** A post needs this long to find an answer. */
const WAIT = DAY;

/** A run that is likelier than this, by the class's own habits, is put down to luck. */
const LUCK = {
  unanswered: 0.025,
  // A student has only one run from their first post, but a new run every week.
  neverAnswered: 0.1,
  notAnswering: 0.003,
};
/** Over this many cycles, not answering stands out wherever most of the class does answer. */
const LONG_RUN = { cycles: 4, usualShare: 0.4 };
/** Where posting is voluntary, few post often enough for a run to be that unlikely. */
const VOLUNTARY = { posts: 3, luck: 0.25 };

export function unanswered(course: Course, { wrote, received }: Timeline): string | null {
  const since = writingsSince(wrote, received, ({ answeredAt }) => answeredAt !== null);
  const run = runOf(
    course,
    since.filter(({ at }) => at <= course.asOf - WAIT),
  );
  const chance = product(run, ({ writing, cycle }) => {
    const { openingsUnanswered, repliesUnanswered } = habitsOf(course).get(cycle)!;
    return writing.opens ? openingsUnanswered : repliesUnanswered;
  });
  const isNever = since.length === wrote.length && received.length === 0;
  const isEvident = isRegular(course)
    ? cyclesIn(run).length >= FEWEST_CYCLES &&
      chance <= (isNever ? LUCK.neverAnswered : LUCK.unanswered)
    : run.length >= VOLUNTARY.posts && chance <= VOLUNTARY.luck;
  if (!isEvident) return null;
  return `No classmate has replied to ${isNever ? 'any of their' : 'their last'} ${countPosts(since)}`;
}

export function answersNobody(course: Course, { wrote, gave }: Timeline): string | null {
  const since = writingsSince(wrote, gave, ({ mayAnswer }) => mayAnswer);
  const lastAnswerAt = wrote[wrote.length - since.length - 1]?.at ?? -Infinity;
  const run = runOf(course, since).filter(
    ({ writing, cycle }) => cycle.from > lastAnswerAt && hadCompany(course, writing),
  );
  const cycles = cyclesIn(run);
  const chance = product(cycles, (cycle) => habitsOf(course).get(cycle)!.notAnswering);
  const isLong = cycles.length >= LONG_RUN.cycles && chance <= LONG_RUN.usualShare ** cycles.length;
  const isEvident = isRegular(course)
    ? chance <= LUCK.notAnswering || isLong
    : run.length >= VOLUNTARY.posts && chance <= VOLUNTARY.luck;
  if (cycles.length < FEWEST_CYCLES || !isEvident) return null;
  return `None of their ${since.length === wrote.length ? '' : 'last '}${countPosts(since)} replies to a classmate`;
}

/** What they wrote after their last contact, and after the last writing that `endsRun`. */
function writingsSince(
  wrote: Writing[],
  contacts: Contact[],
  endsRun: (writing: Writing) => boolean,
): Writing[] {
  const contactAt = contacts.at(-1)?.at ?? -Infinity;
  return wrote.slice(
    wrote.findLastIndex((writing) => writing.at <= contactAt || endsRun(writing)) + 1,
  );
}

/** Empty once they have stopped writing, which calls for other help. */
function runOf(course: Course, writings: Writing[]): Entry[] {
  const run = entriesOf(course, writings);
  const recent = cyclesOf(course).slice(-FEWEST_CYCLES);
  return run.some(({ cycle }) => recent.includes(cycle)) ? run : [];
}

function cyclesIn(run: Entry[]): ClassWeek[] {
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
