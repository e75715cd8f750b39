import { DateTime } from 'luxon';
import type { PublishedClass } from '../../actions/published/load.ts';
import { memo } from '../../course/memo.ts';
import { DAY, HOUR, MINUTE, WEEK } from '../../course/time.ts';
import type { Span, Time } from '../../course/time.ts';

const HALF_A_YEAR = 26 * WEEK;

export interface DateFormats {
  /** "Mar 4", with the year if it is over half a year away. */
  day(at: Time): string;
  /** "Mar 4, 2:05 PM EST" */
  moment(at: Time): string;
  /** "Wednesday, Mar 4, 11:59 PM EST" */
  deadline(at: Time): string;
  /** "Sunday 11:59 PM" within the coming six days, and else with its date. */
  due(at: Time): string;
  /** "3 days ago" */
  ago(at: Time): string;
  /** The day that a course's week starts. It is in the course's zone, wherever one reads it. */
  week(week: Span): string;
}

const STYLES = {
  monthDay: { month: 'short', day: 'numeric' },
  day: { month: 'short', day: 'numeric', year: 'numeric' },
  weekday: { weekday: 'long' },
  soon: { weekday: 'long', hour: 'numeric', minute: '2-digit' },
  dated: { weekday: 'short', month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' },
  time: { hour: 'numeric', minute: '2-digit', timeZoneName: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const UNITS = [
  ['day', DAY],
  ['hour', HOUR],
] as const;
const relativeFor = memo(
  (_units: typeof UNITS, locale: string) => new Intl.RelativeTimeFormat(locale),
);

// Making a formatter costs far more than using one, and a page shows dozens of dates.
const formatterFor = memo(
  (style: Intl.DateTimeFormatOptions, timeZone: string, locale: string) =>
    new Intl.DateTimeFormat(locale, { ...style, timeZone }),
);

function format(at: Time, timeZone: string, style: keyof typeof STYLES, locale = 'en-US'): string {
  return formatterFor(STYLES[style], timeZone, locale).format(at);
}

export function datesFor(
  readerZone: string,
  courseZone: string,
  now: Time,
  locale = 'en-US',
): DateFormats {
  const day = (at: Time): string =>
    format(at, readerZone, Math.abs(at - now) < HALF_A_YEAR ? 'monthDay' : 'day', locale);
  const moment = (at: Time): string => `${day(at)}, ${format(at, readerZone, 'time', locale)}`;
  return {
    day,
    moment,
    deadline: (at) => `${format(at, readerZone, 'weekday', locale)}, ${moment(at)}`,
    due: (at) => format(at, readerZone, at >= now && at - now < 6 * DAY ? 'soon' : 'dated', locale),
    ago: (at) => {
      const [unit, length] = UNITS.find(([, span]) => Math.abs(at - now) >= span) ?? [
        'minute',
        MINUTE,
      ];
      // Minus zero reads as "0 minutes ago".
      return relativeFor(UNITS, locale).format(Math.trunc((at - now) / length) || -0, unit);
    },
    week: ({ from }) => format(from, courseZone, 'monthDay'),
  };
}

/** "2026-03-04", for a spreadsheet. */
export function isoDay(at: Time, zone: string): string | null {
  return DateTime.fromMillis(at, { zone }).toISODate();
}

/** A label for each week of the calendar, for views that are made once for all readers. */
export function weekLabelsOf({ course, overall }: PublishedClass): string[] {
  return overall.calendar.weeks.map(({ from }) =>
    format(from, course.calendar.timeZone, 'monthDay'),
  );
}

/** "last week", or "in the week of Mar 4" */
export function weekInWords(published: PublishedClass, index: number): string {
  const { weeks } = published.overall.calendar;
  const isLastWeek = index === weeks.length - 2 && !weeks.at(-1)?.finished;
  return isLastWeek ? 'last week' : `in the week of ${weekLabelsOf(published)[index] ?? ''}`;
}
