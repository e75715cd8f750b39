// Where posting is required, one miss after a steady record is the earliest sign.
import { median, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { linkedPost } from '../../course/post-links.ts';
import { WEEK } from '../../course/time.ts';
import { cyclesOf, isRegular, retentionOver } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import type { Writing } from '../../course/writings.ts';
import { missedCycles } from './owed.ts';
import { notPosted } from './silence.ts';
import { LATEST_JOIN, RARE_MISS, STEADY } from './thresholds.ts';
import { between, lastSignOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, counted } from './words.ts';

/** For a student who has written something. */
export function firstMiss(course: Course, timeline: Timeline): string | null {
  const [first, second] = missedCycles(course, timeline);
  if (!first || !isRegular(course)) return null;
  const { student, wrote } = timeline;
  const before = cyclesOf(course)
    .filter(({ from }) => from < first.from && student.enrolments[0]!.from <= from + LATEST_JOIN)
    .slice(-STEADY.cycles);
  const kept = before.filter(({ writerIds }) => writerIds.has(student.id));
  if (kept.length === 0 || before.length - kept.length > STEADY.mostMissed) return null;

  const silence = `${notPosted(course)} for ${countDays(wrote.at(-1)!.at, course.asOf)}`;
  const sign = secondSign(course, timeline, kept);
  if (sign !== null) return `${silence}, and ${sign}`;
  if (!second && othersMissing(course, first) > RARE_MISS) return null;
  return `${silence}, after posting in ${counted(kept.length, 'recent week')}`;
}

/** The share of the other writers who missed this cycle, or a usual one if that is more. */
function othersMissing(course: Course, cycle: Turnout): number {
  const others = cyclesOf(course).filter((one) => one !== cycle && one.carried.of > 0);
  const { kept, of } = cycle.carried;
  return Math.max(
    1 - kept / Math.max(1, of - 1),
    others.length > 0 ? 1 - retentionOver(others) : 0,
  );
}

/** `kept` are the latest cycles in which they wrote. */
function secondSign(course: Course, timeline: Timeline, kept: Turnout[]): string | null {
  const { student, wrote, received } = timeline;
  const weeks = kept.map(({ from, to }) => between(wrote, from - 1, to - 1));
  const answers = weeks.map((week) => sum(week, (one) => Number(reachesOut(course, one))));
  if (answers.at(-1)! < (median(answers.slice(0, -1)) ?? 0)) {
    return 'had been answering fewer classmates than usual';
  }
  if (student.visits !== null && course.asOf - lastSignOf(timeline) >= WEEK) {
    return `has not been seen in the course for ${countDays(lastSignOf(timeline), course.asOf)}`;
  }
  const { from } = kept.at(-1)!;
  const wasAnswered =
    wrote.some(({ at, answeredAt }) => at >= from && answeredAt !== null) ||
    received.some(({ at }) => at >= from);
  return wasAnswered ? null : 'no classmate replied to them in the last week that they did';
}

/** It answers a classmate, other than one who had just answered them. */
function reachesOut(course: Course, { mayAnswer, post }: Writing): boolean {
  const above = post && linkedPost(course, post.id)?.parent?.parent;
  return mayAnswer && (!above || above.post.authorId !== post.authorId);
}
