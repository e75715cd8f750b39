import { DateTime } from 'luxon';
import type { Time } from '../../course/time.ts';
import { UserError } from '../../system/user-error.ts';

// People give a first and a last day. Kith keeps the moment that the last day ends.

export function firstDayOf(start: Time | null, zone: string): string {
  return start === null ? '' : (DateTime.fromMillis(start, { zone }).toISODate() ?? '');
}

export function lastDayOf(end: Time | null, zone: string): string {
  return firstDayOf(end === null ? null : end - 1, zone);
}

export function startOfDay(typed: string | null, zone: string): Time | null {
  return parseDay(typed, zone)?.toMillis() ?? null;
}

export function endOfDay(typed: string | null, zone: string): Time | null {
  return parseDay(typed, zone)?.plus({ days: 1 }).toMillis() ?? null;
}

function parseDay(typed: string | null, zone: string): DateTime | null {
  if (!typed) return null;
  const day = DateTime.fromFormat(typed, 'yyyy-MM-dd', { zone });
  if (day.isValid && day.year >= 2000 && day.year < 2100) return day;
  throw new UserError(`"${typed.slice(0, 20)}" is not a date in this century. Nothing was saved.`);
}
