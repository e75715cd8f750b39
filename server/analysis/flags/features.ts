import type { Course } from '../../course/course.ts';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';

export const FEATURE_NAMES = ['intercept', 'wrote', 'gave', 'received'] as const;

export function featuresAt(course: Course, at: Time): Map<Timeline, number[]> {
  const decayed = (times: Time[]): number =>
    Math.log1p(times.reduce((s, t) => (t <= at ? s + 2 ** ((t - at) / (7 * DAY)) : s), 0));
  return new Map(
    [...timelinesOf(course).values()]
      .filter(({ student }) => student.enrolments[0]!.from <= at)
      .map((t) => [
        t,
        [
          1,
          decayed(t.wrote),
          decayed(t.gave.map((c) => c.at)),
          decayed(t.received.map((c) => c.at)),
        ],
      ]),
  );
}
