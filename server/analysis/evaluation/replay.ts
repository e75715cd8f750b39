import { range } from 'd3-array';
import { courseAt } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import type { Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import { fit } from '../fit.ts';
import { canBeJudged } from '../flags/past-samples.ts';
import { score } from '../score.ts';
import type { Snapshot } from '../score.ts';
import type { Weights } from '../weights.ts';

/** The course as it stood at a past time, and what Kith would then have shown. */
export interface ReplayedWeek {
  past: Course;
  snapshot: Snapshot;
}

/** Up to `most` week ends whose outcomes are known, spread evenly over the course. */
export function weekEndsOf(course: Course, most: number): Time[] {
  const ends = weeksOf(course)
    .map(({ to }) => to)
    .filter((at) => canBeJudged(course, at));
  if (ends.length <= most) return ends;
  return range(most).map((index) => ends[Math.floor(((index + 0.5) * ends.length) / most)]!);
}

export function replayWeek(course: Course, at: Time, weights: Weights): ReplayedWeek {
  const past = courseAt(course, at);
  return { past, snapshot: score(past, fit(past, weights)) };
}
