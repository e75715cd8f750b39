import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { DAY } from '../../course/time.ts';
import type { Span, Time } from '../../course/time.ts';
import { classWeeksOf, cyclesOf, isRegular } from './cycles.ts';
import type { ClassWeek } from './cycles.ts';

/** A lull of more weeks than this is no longer a break: the class has stopped. */
export const LONGEST_LULL = 2;

/** The declared breaks and the evident ones, oldest first and without overlap. */
const pausesOf = memo((course: Course): Span[] => {
  const spans = [...course.settings.breaks, ...evidentBreaks(course)].sort(
    (a, b) => a.from - b.from,
  );
  let reached = -Infinity;
  return spans.flatMap(({ from, to }) => {
    const pause = { from: Math.max(from, reached), to };
    reached = Math.max(reached, to);
    return pause.from < pause.to ? [pause] : [];
  });
});

/** Only a regular class takes breaks together. In an open forum a slow week is real silence. */
function evidentBreaks(course: Course): ClassWeek[] {
  if (!isRegular(course)) return [];
  let length = 0;
  return classWeeksOf(course).filter(({ state, from }) => {
    length = state === 'lull' ? length + 1 : 0;
    return state === 'lull' && length <= LONGEST_LULL && from > cyclesOf(course)[0]!.from;
  });
}

/** Gives a time in days, on a clock that stands still during breaks. */
export const classClockOf = memo((course: Course) => {
  const pauses = pausesOf(course);
  return (at: Time): number => {
    let paused = 0;
    for (const { from, to } of pauses) if (from < at) paused += Math.min(to, at) - from;
    return (at - paused) / DAY;
  };
});

/** The time when `days` of class have passed since `at`. */
export function afterClassDays(course: Course, at: Time, days: number): Time {
  let end = at + days * DAY;
  for (const { from, to } of pausesOf(course))
    if (from < end && to > at) end += to - Math.max(from, at);
  return end;
}
