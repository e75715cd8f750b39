import type { Course } from '../../course/course.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { termOf } from '../../course/weeks.ts';
import type { Example } from '../maths/logistic.ts';
import { featuresAt } from './features.ts';

/** Risk looks this far ahead. */
export const HORIZON = 14 * DAY;

export function examplesOf(course: Course): Example[] {
  const examples: Example[] = [];
  const first = Math.max(termOf(course).startAt, course.asOf - 52 * WEEK);
  for (let at = course.asOf - HORIZON; at > first; at -= WEEK) {
    for (const [{ gave, received }, features] of featuresAt(course, at)) {
      const outcome = ![...gave, ...received].some((c) => c.at > at && c.at <= at + HORIZON);
      examples.push({ features, outcome, weight: 1 });
    }
  }
  return examples;
}
