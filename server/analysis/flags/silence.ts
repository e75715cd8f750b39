import { mean } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import { DAY } from '../../course/time.ts';
import { isRegular, retentionOver } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import { progressDue } from './missed-requirements.ts';
import { missedCycles, unreadTopicsOf } from './owed.ts';
import { HIGHEST_CHANCE, LONG_ABSENCE, RECENT_VISIT, VOLUNTARY } from './thresholds.ts';
import { lastSignOf, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, countPosts, daysAgo } from './words.ts';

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

export function notStarted(course: Course, timeline: Timeline): string | null {
  if (timeline.wrote.length > 0) return null;
  const missed = progressDue(course, timeline.student.id).find(
    ({ firstPost }) => firstPost.state === 'missed',
  );
  if (missed) {
    const due = daysAgo(missed.firstPost.dueAt!, course.asOf);
    return `${notPosted(course)}, though a first post was due ${due}${presence(course, timeline)}`;
  }
  const [first, second] = missedCycles(course, timeline);
  // Where most of the class wrote in that one week, posting is evidently required.
  if (!first || second || first.writerIds.size <= studentsOf(course).length / 2) return null;
  return `${notPosted(course)} in a week of discussion${presence(course, timeline)}`;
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
  return !!second && lapseIn(first) * lapseIn(second) <= HIGHEST_CHANCE.twoMissed;
}

export function notPosted(course: Course): string {
  return unreadTopicsOf(course).size > 0 ? 'No post that Kith can see' : 'Has not posted';
}

/** Tells a quiet reader from an absent student, as far as the source allows. */
function presence(course: Course, timeline: Timeline): string {
  const seenAt = lastSignOf(timeline);
  if (seenAt > (timeline.wrote.at(-1)?.at ?? -Infinity) + DAY) {
    const ago = daysAgo(seenAt, course.asOf);
    return course.asOf - seenAt < RECENT_VISIT
      ? `, but still visits (last seen ${ago})`
      : `, and was last seen ${ago}`;
  }
  if (timeline.student.visits === null) return '';
  return `, and has not been seen in the course${seenAt === -Infinity ? '' : ' since'}`;
}
