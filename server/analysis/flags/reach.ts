// Where a message can still help.
import { sort } from 'd3-array';
import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { DORMANT, REACHABLE_DAYS } from './thresholds.ts';
import { lastSignOf, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import type { StudentAttention } from './types.ts';

/** Days of class since `at`, or since the student's start if that is later. */
function daysOfClassSince(course: Course, { student }: Timeline, at: Time): number {
  const calendar = calendarOf(course);
  const from = Math.max(at, calendar.startAt, student.enrolments.at(-1)!.from);
  return Math.max(0, classDayAt(calendar, course.asOf) - classDayAt(calendar, from));
}

export function silentDaysOf(course: Course, timeline: Timeline): number {
  return daysOfClassSince(course, timeline, timeline.wrote.at(-1)?.at ?? -Infinity);
}

export function isLongGone(course: Course, timeline: Timeline): boolean {
  return (
    silentDaysOf(course, timeline) >= DORMANT.days &&
    daysOfClassSince(course, timeline, lastSignOf(timeline)) >= REACHABLE_DAYS
  );
}

/**
 * The flagged, by their risk, which is halved for every two weeks of silence. The long gone come
 * last, the likeliest to return leading.
 */
export function byReach(course: Course, students: Map<Id, StudentAttention>): Id[] {
  const flagged = [...students].filter(([, { flags }]) => flags.length > 0);
  return sort(flagged, ([id, { risk, longGone }]) => {
    const silentDays = silentDaysOf(course, timelinesOf(course).get(id)!);
    return longGone ? risk : -risk / 2 ** Math.floor(silentDays / REACHABLE_DAYS);
  }).map(([id]) => id);
}
