// What a teacher can read of "works alike": the part of the week in which a student does most things.
import { greatest, rollup } from 'd3-array';
import { Info } from 'luxon';
import { forEachActivity, isReceived } from '../../course/activities.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { DAY, HOUR, MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { FEWEST_WORKING_DAYS, LEAST_WORKING_SHARE } from './thresholds.ts';

/** Monday is 0. */
const WEEKDAYS = [0, 1, 2, 3, 4];
const WEEKEND = [5, 6];
const ANY_DAY = [...WEEKDAYS, ...WEEKEND];
const MORNING = { from: 5, to: 12 };
const AFTERNOON = { from: 12, to: 17 };
const EVENING = { from: 17, to: 24 };

/** The narrower come first, as they say more. */
const TIMES = {
  'on weekend mornings': { days: WEEKEND, ...MORNING },
  'on weekend afternoons': { days: WEEKEND, ...AFTERNOON },
  'on weekend evenings': { days: WEEKEND, ...EVENING },
  'on weekday mornings': { days: WEEKDAYS, ...MORNING },
  'on weekday afternoons': { days: WEEKDAYS, ...AFTERNOON },
  'on weekday evenings': { days: WEEKDAYS, ...EVENING },
  'after midnight': { days: ANY_DAY, from: 0, to: MORNING.from },
  'in the mornings': { days: ANY_DAY, ...MORNING },
  'in the afternoons': { days: ANY_DAY, ...AFTERNOON },
  'in the evenings': { days: ANY_DAY, ...EVENING },
  'on weekends': { days: WEEKEND, from: 0, to: 24 },
  'on weekdays before 5 pm': { days: WEEKDAYS, from: MORNING.from, to: AFTERNOON.to },
};

/** It completes "They work...". */
export type WorkingTime = keyof typeof TIMES;

export const WORKING_TIMES = Object.keys(TIMES) as WorkingTime[];

export interface StudentWorkingTimes {
  id: Id;
  /** All that are true of them, the narrowest first. Never empty. */
  times: WorkingTime[];
}

/** 1 January 1970 was a Thursday. */
const FIRST_DAY = 3;

/** Students whose work is spread over the week, or who have done too little to tell, are absent. */
export function findWorkingTimes(course: Course): StudentWorkingTimes[] {
  return [...activeHoursOf(course)].flatMap(([id, hours]) => {
    const times = WORKING_TIMES.filter((time) => isTrueOf([...hours], time));
    return times.length > 0 ? { id, times } : [];
  });
}

/** The time that most of some students share, if two or more do. */
export function sharedWorkingTime(
  students: (readonly WorkingTime[])[],
): { time: WorkingTime; count: number } | null {
  const counts = WORKING_TIMES.map((time) => ({
    time,
    count: students.filter((times) => times.includes(time)).length,
  }));
  const most = greatest(counts, ({ count }) => count)!;
  return most.count > 1 ? most : null;
}

function isTrueOf(hours: number[], time: WorkingTime): boolean {
  const { days, from, to } = TIMES[time];
  const dayOf = (hour: number): number => Math.floor(hour / 24);
  const within = hours.filter(
    (hour) => hour % 24 >= from && hour % 24 < to && days.includes((dayOf(hour) + FIRST_DAY) % 7),
  );
  return (
    within.length >= LEAST_WORKING_SHARE * hours.length &&
    new Set(within.map(dayOf)).size >= FEWEST_WORKING_DAYS
  );
}

/** An hour counts once, so that one busy sitting does not outweigh a term of others. */
function activeHoursOf(course: Course): Map<Id, Set<number>> {
  const hours = new Map(studentsOf(course).map(({ id }) => [id, new Set<number>()]));
  const hourOf = clockIn(course.calendar.timeZone);
  const submitters = rollup(
    course.events.filter(({ action }) => action === 'submit_assignment'),
    (events) => new Set(events.map(({ actorId }) => actorId)).size,
    ({ assetId }) => assetId,
  );
  forEachActivity(course, ({ actorId, action, at, assetId }) => {
    // A group's work is credited to every member, at the time when one of them handed it in.
    const isShared =
      action === 'submit_assignment' && assetId !== null && submitters.get(assetId)! > 1;
    if (!isShared && !isReceived(action)) hours.get(actorId)?.add(hourOf(at));
  });
  return hours;
}

/** Hours since 1970 on a zone's clocks. Asking for an offset is slow, so a day's is kept. */
function clockIn(timeZone: string): (at: Time) => number {
  const zone = Info.normalizeZone(timeZone);
  const offsets = new Map<number, number>();
  const offsetOn = (day: number): number => {
    if (!offsets.has(day)) offsets.set(day, zone.offset(day * DAY));
    return offsets.get(day)!;
  };
  return (at) => {
    const day = Math.floor(at / DAY);
    const offset = offsetOn(day) === offsetOn(day + 1) ? offsetOn(day) : zone.offset(at);
    return Math.floor((at + offset * MINUTE) / HOUR);
  };
}
