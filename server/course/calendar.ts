// A course's weeks and breaks as plain data, so that a page can count by them without any post.
import { sum } from 'd3-array';
import { SHORTEST_BREAK } from './thresholds.ts';
import { DAY } from './time.ts';
import type { Span, Time } from './time.ts';

export interface Term {
  startAt: Time;
  /** Null when no believable end is known. */
  endAt: Time | null;
}

export interface CalendarWeek extends Span {
  /** It had ended by the as-of time. */
  finished: boolean;
  isBreak: boolean;
}

export interface ClassCalendar extends Term {
  /** From the term's start to the as-of time or the term's end, with no hole. Never empty. */
  weeks: CalendarWeek[];
  /** The declared breaks and the evident ones, oldest first and without overlap. */
  breaks: Span[];
}

/** The index of the week that holds `at`, or -1 outside the term. */
export function weekAt({ weeks }: { weeks: readonly Span[] }, at: Time): number {
  let [low, high] = [0, weeks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (weeks[middle]!.to <= at) low = middle + 1;
    else high = middle;
  }
  return at >= (weeks[low]?.from ?? Infinity) ? low : -1;
}

export function countByWeek(calendar: ClassCalendar, times: readonly Time[]): number[] {
  const counts = calendar.weeks.map(() => 0);
  for (const at of times) {
    const week = weekAt(calendar, at);
    if (week >= 0) counts[week]!++;
  }
  return counts;
}

/** The indexes of the finished weeks that were no break, oldest first. Comparisons use only these. */
export function weeksOfClass({ weeks }: ClassCalendar): number[] {
  return weeks.flatMap(({ finished, isBreak }, index) => (finished && !isBreak ? index : []));
}

/** A time in days of class: on a clock that stands still during breaks. */
export function classDayAt({ breaks }: ClassCalendar, at: Time): number {
  let paused = 0;
  for (const { from, to } of breaks) if (from < at) paused += Math.min(to, at) - from;
  return (at - paused) / DAY;
}

/** The time when `days` of class have passed since `at`. */
export function afterClassDays({ breaks }: ClassCalendar, at: Time, days: number): Time {
  let end = at + days * DAY;
  for (const { from, to } of breaks) if (from < end && to > at) end += to - Math.max(from, at);
  return end;
}

/** The same moments, oldest first and without overlap. */
export function withoutOverlap(spans: readonly Span[]): Span[] {
  let reached = -Infinity;
  return spans
    .toSorted((a, b) => a.from - b.from)
    .flatMap(({ from, to }) => {
      const rest = { from: Math.max(from, reached), to };
      reached = Math.max(reached, to);
      return rest.from < rest.to ? rest : [];
    });
}

export function isTakenByBreaks(week: Span, breaks: readonly Span[]): boolean {
  const overlapWith = ({ from, to }: Span): number =>
    Math.max(0, Math.min(to, week.to) - Math.max(from, week.from));
  return sum(withoutOverlap(breaks), overlapWith) >= SHORTEST_BREAK;
}
