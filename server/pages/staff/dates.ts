import { DateTime } from 'luxon';
import { derived } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import type { Span, Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';

const HALF_A_YEAR = 26 * WEEK;

export interface Dates {
  /** "Mar 4", with the year if it is over half a year away. */
  day(at: Time): string;
  /** "Mar 4, 2:05 PM EST" */
  moment(at: Time): string;
  /** "3 days ago" */
  ago(at: Time): string;
  /** The day that a course's week starts. It is a Monday in the course's zone, wherever one reads it. */
  week(week: Span): string;
}

export function datesFor(readerZone: string, courseZone: string, now: Time): Dates {
  const base = inZone(now, readerZone);
  const dayOf = (date: DateTime): string =>
    date.toFormat(Math.abs(date.toMillis() - now) < HALF_A_YEAR ? 'LLL d' : 'LLL d, yyyy');
  return {
    day: (at) => dayOf(inZone(at, readerZone)),
    moment: (at) => {
      const date = inZone(at, readerZone);
      return `${dayOf(date)}, ${date.toFormat('h:mm a ZZZZ')}`;
    },
    ago: (at) =>
      inZone(at, readerZone).toRelative({ base, unit: ['days', 'hours', 'minutes'] }) ?? '',
    week: (week) => weekLabel(week, courseZone),
  };
}

/** A label for each week of `weeksOf`, for views that are made once for all readers. */
export const weekLabelsOf = derived((course): string[] =>
  weeksOf(course).map((week) => weekLabel(week, course.calendar.timeZone)),
);

function weekLabel({ from }: Span, courseZone: string): string {
  return inZone(from, courseZone).toFormat('LLL d');
}

function inZone(at: Time, zone: string): DateTime {
  return DateTime.fromMillis(at, { zone, locale: 'en-US' });
}
