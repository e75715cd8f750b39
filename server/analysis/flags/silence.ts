import { mean } from 'd3-array';
import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { cyclesOf, isRegular, retentionOver } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import { calendarOf } from '../../course/weeks.ts';
import { missedCycles, unreadTopicsOf } from './owed.ts';
import { replyRatesOf, writingsInCycles } from './reply-rates.ts';
import {
  HIGHEST_CHANCE,
  LONG_ABSENCE,
  NEAR_FULL_RETENTION,
  RECENT_VISIT,
  VOLUNTARY,
} from './thresholds.ts';
import { lastSignOf, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, countPosts } from './words.ts';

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

function hasStopped(course: Course, timeline: Timeline, missed: Turnout[]): boolean {
  const [first, second, third] = missed;
  if (!isRegular(course)) {
    return (
      !!second &&
      missed.length <= VOLUNTARY.mostMissed &&
      timeline.wrote.length >= VOLUNTARY.fewestPosts
    );
  }
  if (!first || third) return !!third;
  if (timeline.student.visits !== null && course.asOf - lastSignOf(timeline) >= LONG_ABSENCE)
    return true;
  const lapseIn = (cycle: Turnout): number => 1 - retentionOver([cycle]);
  if (second) return lapseIn(first) * lapseIn(second) <= HIGHEST_CHANCE.twoMissed;
  const slowed = cycleOfSlowing(course, timeline);
  const chance = slowed && replyRatesOf(course).get(slowed)!.notAnswering * lapseIn(first);
  if (chance !== null && chance <= HIGHEST_CHANCE.slowedThenMissed) return true;
  return retentionOver(cyclesOf(course)) >= NEAR_FULL_RETENTION && spansBreak(course, timeline);
}

/** The last cycle in which they posted, if by then they had given up answering classmates. */
function cycleOfSlowing(course: Course, { wrote }: Timeline): Turnout | null {
  const cycle = writingsInCycles(course, wrote.slice(-1))[0]?.cycle;
  const lastAnswer = wrote.findLast(({ mayAnswer }) => mayAnswer);
  return cycle && lastAnswer && lastAnswer.at < cycle.from ? cycle : null;
}

/** Two weeks of silence that take in a break hold only one cycle, and waiting for another is late. */
function spansBreak(course: Course, { wrote }: Timeline): boolean {
  // What samples like a break may be a week of talk that is hidden from Kith, or excluded.
  if (unreadTopicsOf(course).size + course.settings.excludedTopicIds.length > 0) return false;
  const lastAt = wrote.at(-1)!.at;
  const calendar = calendarOf(course);
  const classTime = (classDayAt(calendar, course.asOf) - classDayAt(calendar, lastAt)) * DAY;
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
    return away < RECENT_VISIT
      ? `, but still visits (last seen ${ago})`
      : `, and was last seen ${ago}`;
  }
  if (timeline.student.visits === null) return '';
  return `, and has not been seen in the course${seenAt === -Infinity ? '' : ' since'}`;
}
