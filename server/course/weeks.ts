import { isTakenByBreaks, weekAt, withoutOverlap } from './calendar.ts';
import type { ClassCalendar, CalendarWeek } from './calendar.ts';
import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { termOf } from './term.ts';
import { LONGEST_LULL } from './thresholds.ts';
import type { Span, Time } from './time.ts';
import { cyclesOf, isRegular, turnoutOf } from './turnout.ts';

/** The one calendar of a course. Pages get it from the analysis's overall result. */
export const calendarOf = memo((course: Course): ClassCalendar => {
  const breaks = withoutOverlap([...course.settings.breaks, ...evidentBreaks(course)]);
  const weeks = turnoutOf(course).map(({ from, to }) => ({
    from,
    to,
    finished: to <= course.asOf,
    isBreak: isTakenByBreaks({ from, to }, breaks),
  }));
  return { ...termOf(course), weeks, breaks };
});

/** Only a regular class takes breaks together. In an open forum a slow week is real silence. */
function evidentBreaks(course: Course): Span[] {
  if (!isRegular(course)) return [];
  let length = 0;
  return turnoutOf(course).filter(({ state, from }) => {
    length = state === 'lull' ? length + 1 : 0;
    return state === 'lull' && length <= LONGEST_LULL && from > cyclesOf(course)[0]!.from;
  });
}

export function weeksOf(course: Course): CalendarWeek[] {
  return calendarOf(course).weeks;
}

/** The index in `weeksOf` of the week that holds `at`, or -1 outside the term. */
export function weekIndexAt(course: Course, at: Time): number {
  return weekAt(calendarOf(course), at);
}
