import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { termOf } from '../../course/weeks.ts';
import { classClockOf } from './clock.ts';
import { isRegular } from './cycles.ts';
import { countUpTo } from './days.ts';
import { timelinesOf } from './timelines.ts';
import type { Timeline, Writing } from './timelines.ts';

const { exp, LN2, log1p, max } = Math;

/** Half-lives, in days of class. */
const LATELY = 3;
const THIS_MONTH = 21;

/** A running count that can be read at any day in logarithmic time. */
type Tally = (day: number) => number;

/** One student's timeline on the class's clock, ready to be read at any day. */
export interface Track {
  timeline: Timeline;
  startDay: number;
  wroteDays: number[];
  seenDays: number[];
  exchangeDays: number[];
  opened: Tally;
  openedLately: Tally;
  returned: Tally;
  gave: Tally;
  receivedLately: Tally;
  logLengths: Tally;
}

export const tracksOf = memo((course: Course): Track[] => {
  const dayOf = classClockOf(course);
  const daysOf = (items: { at: Time }[]): number[] => items.map(({ at }) => dayOf(at));
  return [...timelinesOf(course).values()].map((timeline) => {
    const { student, wrote, gave, received, seen } = timeline;
    const [wroteDays, gaveDays, receivedDays] = [daysOf(wrote), daysOf(gave), daysOf(received)];
    // A posts file may hold each week's prompt as a thread, and the required answers as its replies.
    const openedDays = daysOf(
      wrote.filter(({ opens, post }) => opens && (isRegular(course) || !post?.parentId)),
    );
    return {
      timeline,
      startDay: dayOf(max(termOf(course).startAt, student.enrolments[0]!.from)),
      wroteDays,
      seenDays: daysOf(seen),
      exchangeDays: gaveDays.concat(receivedDays).sort((a, b) => a - b),
      opened: tally(openedDays),
      openedLately: tally(openedDays, LATELY),
      returned: tally(daysOf(returnsAmong(wrote)), THIS_MONTH),
      gave: tally(gaveDays, THIS_MONTH),
      receivedLately: tally(receivedDays, LATELY),
      logLengths: tally(
        wroteDays,
        Infinity,
        wrote.map(({ post }) => log1p(post?.text.length ?? 0)),
      ),
    };
  });
});

/** The posts in threads that the student had already joined. */
function returnsAmong(wrote: Writing[]): Writing[] {
  const joined = new Set<Id>();
  return wrote.filter(({ post }) => {
    if (!post) return false;
    const isReturn = joined.has(post.threadId);
    joined.add(post.threadId);
    return isReturn;
  });
}

/** Counts `days`, which are in order, each halving in weight every `halfLife` days. */
function tally(days: number[], halfLife = Infinity, amounts?: number[]): Tally {
  const rate = LN2 / halfLife;
  const totals = new Float64Array(days.length);
  const carriedTo = (day: number, i: number): number =>
    i < 0 ? 0 : totals[i]! * exp(rate * (days[i]! - day));
  days.forEach((day, i) => (totals[i] = carriedTo(day, i - 1) + (amounts?.[i] ?? 1)));
  return (day) => carriedTo(day, countUpTo(days, day) - 1);
}
