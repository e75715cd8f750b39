import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { isRegular } from '../../course/turnout.ts';
import { calendarOf } from '../../course/weeks.ts';
import type { Writing } from '../../course/writings.ts';
import { countUpTo } from './days.ts';
import { hadSlowed } from './slowing.ts';
import { HALF_LIFE, SITTING_DAYS } from './thresholds.ts';
import { timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';

const { exp, LN2, log1p, max } = Math;

/** A running count that can be read at any day in logarithmic time. */
type RunningCount = (day: number) => number;

/** One student's timeline on the class's clock, ready to be read at any day. */
export interface StudentHistory {
  timeline: Timeline;
  startDay: number;
  wroteDays: number[];
  seenDays: number[];
  exchangeDays: number[];
  wrote: RunningCount;
  toStaff: RunningCount;
  /** Times that they sat down to write. A burst of posts says no more than one. */
  sittings: RunningCount;
  opened: RunningCount;
  openedLately: RunningCount;
  /** Other people's threads that they joined. */
  joined: RunningCount;
  gave: RunningCount;
  receivedLately: RunningCount;
  logLengths: RunningCount;
  hadSlowed: (at: Time) => boolean;
}

export function historiesOf(course: Course): StudentHistory[] {
  const calendar = calendarOf(course);
  const dayOf = (at: Time): number => classDayAt(calendar, at);
  const daysOf = (items: { at: Time }[]): number[] => items.map(({ at }) => dayOf(at));
  return [...timelinesOf(course).values()].map((timeline) => {
    const { student, wrote, exchanges, gave, received, seenAt } = timeline;
    const [wroteDays, gaveDays, receivedDays] = [daysOf(wrote), daysOf(gave), daysOf(received)];
    // A posts file may hold each week's prompt as a thread, and the required answers as its replies.
    const openedDays = daysOf(
      wrote.filter(({ opens, post }) => opens && (isRegular(course) || !post?.parentId)),
    );
    return {
      timeline,
      startDay: dayOf(max(calendar.startAt, student.enrolments[0]!.from)),
      wroteDays,
      seenDays: seenAt.map(dayOf),
      exchangeDays: daysOf(exchanges),
      wrote: runningCount(wroteDays, HALF_LIFE.long),
      toStaff: runningCount(
        daysOf(wrote.filter(({ answersStaff }) => answersStaff)),
        HALF_LIFE.long,
      ),
      sittings: runningCount(
        wroteDays.filter((day, i) => day - (wroteDays[i - 1] ?? -Infinity) > SITTING_DAYS),
        HALF_LIFE.long,
      ),
      opened: runningCount(openedDays),
      openedLately: runningCount(openedDays, HALF_LIFE.short),
      joined: runningCount(daysOf(joinsAmong(wrote)), HALF_LIFE.long),
      gave: runningCount(gaveDays, HALF_LIFE.long),
      receivedLately: runningCount(receivedDays, HALF_LIFE.short),
      hadSlowed: (at) => hadSlowed(course, timeline, at),
      logLengths: runningCount(
        wroteDays,
        Infinity,
        wrote.map(({ post }) => log1p(post?.text.length ?? 0)),
      ),
    };
  });
}

function joinsAmong(wrote: Writing[]): Writing[] {
  const threadIds = new Set<Id>();
  return wrote.filter(({ post, mayAnswer }) => {
    if (!post) return mayAnswer;
    const isFirst = !threadIds.has(post.threadId);
    threadIds.add(post.threadId);
    return isFirst && post.parentId !== null;
  });
}

/** Counts `days`, which are in order, each halving in weight every `halfLife` days. */
function runningCount(days: number[], halfLife = Infinity, amounts?: number[]): RunningCount {
  const rate = LN2 / halfLife;
  const totals = days.slice();
  const carriedTo = (day: number, i: number): number =>
    i < 0 ? 0 : totals[i]! * exp(rate * (days[i]! - day));
  days.forEach((day, i) => (totals[i] = carriedTo(day, i - 1) + (amounts?.[i] ?? 1)));
  return (day) => carriedTo(day, countUpTo(days, day) - 1);
}
