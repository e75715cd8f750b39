import { sort } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { linkedPost } from '../../course/post-links.ts';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import type { Writing } from '../../course/writings.ts';
import { FEWEST_CYCLES, STEADY } from './thresholds.ts';
import { between } from './timelines.ts';
import type { Timeline } from './timelines.ts';

/**
 * In the last week in which they had written by `at`, they answered fewer classmates than in most
 * of those before. False until that week has under a day to run.
 */
export function hadSlowed(course: Course, { wrote }: Timeline, at: Time): boolean {
  const counts: number[] = [];
  for (const { from, to, isBreak } of weeksOf(course).toReversed()) {
    if (counts.length === STEADY.cycles) break;
    if (isBreak || from > at) continue;
    const written = between(wrote, from - 1, Math.min(at, to - 1));
    if (written.length === 0) continue;
    if (to > at + DAY) return false;
    counts.push(written.filter((writing) => reachesOut(course, writing)).length);
  }
  const [latest = 0, ...earlier] = counts;
  // One week makes no habit, least of all the first, with its introductions.
  return earlier.length >= FEWEST_CYCLES && latest < sort(earlier)[(earlier.length - 1) >> 1]!;
}

/** It answers a classmate, other than one who had just answered them. */
function reachesOut(course: Course, { mayAnswer, post }: Writing): boolean {
  if (!mayAnswer || !post) return mayAnswer;
  return linkedPost(course, post.id)?.parent?.parent?.post.authorId !== post.authorId;
}
