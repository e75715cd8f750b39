import { mean } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { classClockOf } from './clock.ts';
import { cyclesOf, isRegular, retentionOver } from './cycles.ts';
import type { ClassWeek } from './cycles.ts';
import { entriesOf, habitsOf } from './habits.ts';
import { missedCycles, unreadTopicsOf } from './owed.ts';
import { lastSignOf, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, countPosts } from './words.ts';

const FORTNIGHT = 2 * WEEK;
/** In a regular class, a run that is likelier than this by its own lapses is put down to luck. */
const LUCK = { twoMissed: 0.03, slowedThenMissed: 0.005 };
/** With this retention, almost nobody ever misses a cycle. */
const FAITHFUL = 0.98;
/** Where posting is voluntary, fewer posts mean a passer-by, and a longer silence that they have left. */
const VOLUNTARY = { posts: 3, mostMissed: 4 };
const STILL_VISITING = 10 * DAY;

/** The share of the enrolled students who have written anything. */
export const shareWhoWrote = memo(
  (course: Course): number =>
    mean(studentsOf(course), ({ id }) => Number(timelinesOf(course).get(id)!.wrote.length > 0)) ??
    0,
);

export function neverPosted(course: Course, timeline: Timeline): string | null {
  if (timeline.wrote.length > 0 || shareWhoWrote(course) < 0.5) return null;
  const missed = missedCycles(course, timeline).length;
  if (missed < 2) return null;
  return `${notPosted(course)} in ${missed} weeks of discussion${presence(course, timeline)}`;
}

export function fading(course: Course, timeline: Timeline): string | null {
  const last = timeline.wrote.at(-1);
  if (!last || !hasStopped(course, timeline, missedCycles(course, timeline))) return null;
  // Where visits are known, they tell more than the count of earlier posts.
  const detail = presence(course, timeline) || `, after ${countPosts(timeline.wrote)}`;
  return `${notPosted(course)} for ${countDays(last.at, course.asOf)}${detail}`;
}

function hasStopped(course: Course, timeline: Timeline, missed: ClassWeek[]): boolean {
  const [first, second, third] = missed;
  if (!isRegular(course)) {
    return (
      !!second && missed.length <= VOLUNTARY.mostMissed && timeline.wrote.length >= VOLUNTARY.posts
    );
  }
  if (!first || third) return !!third;
  if (timeline.student.visits !== null && course.asOf - lastSignOf(timeline) >= FORTNIGHT)
    return true;
  const lapseIn = (cycle: ClassWeek): number => 1 - retentionOver([cycle]);
  if (second) return lapseIn(first) * lapseIn(second) <= LUCK.twoMissed;
  const slowed = cycleOfSlowing(course, timeline);
  const chance = slowed && habitsOf(course).get(slowed)!.notAnswering * lapseIn(first);
  if (chance !== null && chance <= LUCK.slowedThenMissed) return true;
  return retentionOver(cyclesOf(course)) >= FAITHFUL && spansBreak(course, timeline);
}

/** The last cycle in which they posted, if by then they had given up answering classmates. */
function cycleOfSlowing(course: Course, { wrote }: Timeline): ClassWeek | null {
  const cycle = entriesOf(course, wrote.slice(-1))[0]?.cycle;
  const lastAnswer = wrote.findLast(({ mayAnswer }) => mayAnswer);
  return cycle && lastAnswer && lastAnswer.at < cycle.from ? cycle : null;
}

/** Two weeks of silence that take in a break hold only one cycle, and waiting for another is late. */
function spansBreak(course: Course, { wrote }: Timeline): boolean {
  // What looks like a break may be a week of talk that is hidden from Kith, or excluded.
  if (unreadTopicsOf(course).size + course.settings.excludedTopicIds.length > 0) return false;
  const lastAt = wrote.at(-1)!.at;
  const dayOf = classClockOf(course);
  const classTime = (dayOf(course.asOf) - dayOf(lastAt)) * DAY;
  return course.asOf - lastAt - classTime > WEEK - DAY;
}

function notPosted(course: Course): string {
  return unreadTopicsOf(course).size > 0 ? 'No post that Kith can see' : 'Has not posted';
}

/** Tells a quiet reader from an absent student, as far as the source allows. */
function presence(course: Course, timeline: Timeline): string {
  const seenAt = lastSignOf(timeline);
  if (seenAt > (timeline.wrote.at(-1)?.at ?? -Infinity) + DAY) {
    const away = course.asOf - seenAt;
    const ago = away < DAY ? 'within the last day' : `${countDays(seenAt, course.asOf)} ago`;
    return away < STILL_VISITING
      ? `, but still visits (last seen ${ago})`
      : `, and was last seen ${ago}`;
  }
  if (timeline.student.visits === null) return '';
  return `, and has not been seen in the course${seenAt === -Infinity ? '' : ' since'}`;
}
