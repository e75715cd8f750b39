import { quantile } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { exchangesByStudent } from '../../course/exchanges.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { postsByAuthor } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { weekIndexAt, weeksOf } from '../../course/weeks.ts';
import { sparkline } from '../charts/sparkline.ts';
import type { Scope } from '../scope/scope.ts';

/** What one student has done and received. */
export interface ActivityCounts {
  posts: number;
  given: number;
  received: number;
  lastExchangeAt: Time | null;
  /** Exchanges in each week of `weeksOf`. */
  weekly: number[];
}

export const activityOf = memo(countActivity);

function countActivity(course: Course, studentId: Id): ActivityCounts {
  const exchanges = exchangesByStudent(course).get(studentId) ?? [];
  const given = exchanges.filter(({ fromId }) => fromId === studentId).length;
  return {
    posts: postsByAuthor(course).get(studentId)?.length ?? 0,
    given,
    received: exchanges.length - given,
    lastExchangeAt: exchanges.at(-1)?.at ?? null,
    weekly: countByWeek(course, exchanges),
  };
}

export function countByWeek(course: Course, happenings: readonly { at: Time }[]): number[] {
  const counts = weeksOf(course).map(() => 0);
  for (const { at } of happenings) {
    const week = weekIndexAt(course, at);
    if (week >= 0) counts[week] = (counts[week] ?? 0) + 1;
  }
  return counts;
}

/** A busy week in this class, so that one student's bars can be read against another's. */
const busyWeekOf = memo(({ course, students }: Scope) => {
  const counts = students.flatMap(({ id }) => activityOf(course, id).weekly);
  return quantile(counts.filter(Boolean), 0.9) ?? 1;
});

export function exchangeSparkline(scope: Scope, studentId: Id): string {
  const { weekly } = activityOf(scope.course, studentId);
  return sparkline('Exchanges each week', weekly, busyWeekOf(scope.unfiltered()));
}
