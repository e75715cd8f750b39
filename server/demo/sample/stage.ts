import { DateTime } from 'luxon';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { DAY, HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { wholeSecond } from '../world/clock.ts';
import type { GroupSet, SimCourse } from '../world/types.ts';
import type { Chance } from './chance.ts';
import type { CourseOptions, Habit } from './options.ts';

/** One of each kind of user who is not an ordinary student. */
export interface Cast {
  teacher: Id;
  ta: Id;
  /** Confined to the first section. */
  limitedTa: Id;
  designer: Id;
  observer: Id;
  admin: Id;
  testStudent: Id;
}

export interface SampleStudent {
  id: Id;
  name: string;
  place: string;
  /** Which of each week's four angles they tend to take. */
  interest: number;
  /** The chance of missing a week. */
  lapse: number;
  /** How many days after a prompt opens they usually post. */
  pace: number;
  /** How readily classmates answer them. */
  appeal: number;
  friends: SampleStudent[];
  habit: Habit | null;
  partner: SampleStudent | null;
  joinsAt: Time;
  /** When they stop posting. */
  stopsAt: Time;
  /** When they stop posting in their group. */
  leavesGroupAt: Time;
  dropsAt: Time;
}

/** What every part of the generator works from. */
export interface Stage {
  course: SimCourse;
  options: CourseOptions;
  chance: Chance;
  /** For the choice of words alone, so that editing the text changes nobody's behaviour. */
  wordChance: Chance;
  now: Time;
  /** Local midnight at the start of a week. Week 0 is the first. */
  weekStart: (week: number) => Time;
  cast: Cast;
  students: SampleStudent[];
  studyGroups: GroupSet | null;
}

const weeksAfter = memo((day: DateTime, weeks: number): Time => day.plus({ weeks }).toMillis());

/** Weeks are counted back from now, so that the current prompt is under way on any weekday. */
export function weekStarts(now: Time, zone: string, options: CourseOptions): Stage['weekStart'] {
  const current = DateTime.fromMillis(now, { zone })
    .startOf('day')
    .minus({ days: options.daysIntoWeek });
  return (week) => weeksAfter(current, week - options.weeks + 1);
}

/** A waking hour of the day that is `days` after `midnight`, more often in the evening. */
export function timeOnDay({ chance }: Stage, midnight: Time, days: number): Time {
  const hour = Math.max(chance.between(7, 23.9), chance.between(7, 23.9));
  return wholeSecond(midnight + Math.floor(days) * DAY + hour * HOUR);
}

export function hoursAfter({ chance }: Stage, at: Time, least: number, most: number): Time {
  return wholeSecond(at + chance.between(least, most) * HOUR);
}

export function isPresent({ now }: Stage, student: SampleStudent, at: Time): boolean {
  return at >= student.joinsAt && at <= now && at < Math.min(student.stopsAt, student.dropsAt);
}

function talksWith(student: SampleStudent, other: SampleStudent): boolean {
  return student.habit !== 'dependent' || student.partner === other;
}

/** Whether their habits allow one student to answer or mention the other. */
export function mayAddress(from: SampleStudent, to: SampleStudent): boolean {
  return (
    from !== to &&
    from.habit !== 'answers-nobody' &&
    to.habit !== 'unanswered' &&
    talksWith(from, to) &&
    talksWith(to, from)
  );
}
