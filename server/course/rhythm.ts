import { minIndex, pairs, range, sum } from 'd3-array';
import { DateTime } from 'luxon';
import { weekAt } from './calendar.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { termOf } from './term.ts';
import {
  FEWEST_SPLIT_BY_MONDAY,
  MOST_SPLIT_SHARE,
  SHORTEST_CONVERSATION,
  SHORTEST_FIRST_WEEK,
} from './thresholds.ts';
import { HOUR, WEEK } from './time.ts';
import type { Span, Time } from './time.ts';
import { writingsByStudent } from './writings.ts';

const HOURS = WEEK / HOUR;

interface Rhythm {
  /** The class's own weeks, from the term's start to the as-of time or the term's end. */
  weeks: Span[];
  /** The share of a usual week's writing that is done by this time of `week`. */
  doneBy(week: Span, at: Time): number;
}

/** A class's week turns over at the hour that separates the fewest posts from their replies. */
export const rhythmOf = memo((course: Course): Rhythm => {
  const { written, split } = countByHour(course);
  const quietest = minIndex(split);
  const isClearlyQuieter =
    split[0]! >= FEWEST_SPLIT_BY_MONDAY && split[quietest]! < MOST_SPLIT_SHARE * split[0]!;
  const start = isClearlyQuieter ? quietest : 0;
  const total = Math.max(1, sum(written));
  return {
    weeks: classWeeks(course, start),
    doneBy: ({ from, to }, at) => {
      // The first week may begin some hours before it turns over.
      const hours = Math.min(HOURS, Math.ceil((at - Math.max(from, to - WEEK)) / HOUR));
      return sum(range(hours), (hour) => written[(start + hour) % HOURS]) / total;
    },
  };
});

/** For each hour since Monday's midnight: the writings in it, and the conversations that it splits. */
function countByHour(course: Course): { written: number[]; split: number[] } {
  const fromMonday = { weeks: weeksTurningAt(course, 0, termOf(course).startAt) };
  const hourOf = (at: Time): number => {
    const monday = fromMonday.weeks[Math.max(0, weekAt(fromMonday, at))]!.from;
    return ((Math.floor((at - monday) / HOUR) % HOURS) + HOURS) % HOURS;
  };
  const written = new Array<number>(HOURS).fill(0);
  // Two weeks of differences, so that a conversation may run over the weekend.
  const changes = new Array<number>(2 * HOURS + 1).fill(0);
  for (const writings of writingsByStudent(course).values()) {
    for (const { at, parentAt } of writings) {
      const wait = at - (parentAt ?? at);
      const hour = hourOf(at);
      const length = Math.ceil(Math.max(SHORTEST_CONVERSATION, wait < WEEK ? wait : 0) / HOUR);
      written[hour]!++;
      changes[HOURS + hour + 1 - length]!++;
      changes[HOURS + hour + 1]!--;
    }
  }
  let open = 0;
  const running = changes.map((change) => (open += change));
  return { written, split: range(HOURS).map((hour) => running[hour]! + running[HOURS + hour]!) };
}

/** A few hours of term before the first turn are no week, and belong to the one that follows. */
function classWeeks(course: Course, hour: number): Span[] {
  const { startAt } = termOf(course);
  const [first, ...rest] = weeksTurningAt(course, hour, startAt + SHORTEST_FIRST_WEEK);
  return [{ from: Math.min(startAt, first!.from), to: first!.to }, ...rest];
}

/** From the week that holds `since`. `hour` counts from Monday's midnight, on the clocks of the course's time zone. */
function weeksTurningAt(course: Course, hour: number, since: Time): Span[] {
  const last = Math.max(since, Math.min(course.asOf, termOf(course).endAt ?? Infinity));
  const monday = DateTime.fromMillis(since, { zone: course.calendar.timeZone }).startOf('week');
  const turnOf = (weeks: number): Time =>
    monday
      .plus({ weeks, days: Math.floor(hour / 24) })
      .set({ hour: hour % 24 })
      .toMillis();
  const first = turnOf(0) > since ? -1 : 0;
  const turns = [turnOf(first)];
  while (turns.at(-1)! <= last) turns.push(turnOf(first + turns.length));
  return pairs(turns, (from, to) => ({ from, to }));
}
