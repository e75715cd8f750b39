import { crc32 } from 'node:zlib';
import { DateTime } from 'luxon';
import { isSyncing } from '../actions/records/lifetime.ts';
import { DAY, HOUR } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { StoredCourse } from '../store/courses.ts';
import { WORK_LEVELS } from '../store/work.ts';
import type { Work } from '../store/work.ts';

/** The nightly pass is the first sync after this hour in the course's time zone. */
const NIGHT_HOUR = 3;
const DIGEST_HOUR = 7;

/** Each course keeps its own moment in the hour, which spreads the load. */
function nextSlot(key: string, after: Time): Time {
  const offset = crc32(key) % HOUR;
  return (Math.floor((after - offset) / HOUR) + 1) * HOUR + offset;
}

function lastNight(timeZone: string, now: Time): Time {
  const today = DateTime.fromMillis(now, { zone: timeZone })
    .startOf('day')
    .set({ hour: NIGHT_HOUR });
  return (today.toMillis() <= now ? today : today.minus({ days: 1 })).toMillis();
}

/** What was asked for or what the clock calls for, whichever is more, as far as it can be done. */
export function workDue(stored: StoredCourse, now: Time): Work {
  const { generation, connection } = stored;
  const asked = WORK_LEVELS[stored.work.taken] ?? 'none';
  if (!isSyncing(stored, now)) {
    if (asked === 'full' && connection?.dead === false) return 'full';
    // Launches do not wake a course that has stopped, but may hide a rescore that was asked for.
    return generation && asked !== 'none' ? 'rescore' : 'none';
  }
  if (asked === 'full' || !generation || generation.fullAt < lastNight(generation.timeZone, now))
    return 'full';
  return nextSlot(stored.key, generation.routineAt) <= now ? 'routine' : asked;
}

/** A course that has stopped syncing is still looked at daily, for its purge. */
export function nextVisit(stored: StoredCourse, now: Time): Time {
  return isSyncing(stored, now)
    ? nextSlot(stored.key, stored.generation?.routineAt ?? now)
    : now + DAY;
}

/** Names the week whose digests are due: from Monday morning for two days, in term and not in a break. */
export function digestWeek({ generation, settings }: StoredCourse, now: Time): string | null {
  if (!generation || now >= (generation.endAt ?? Infinity)) return null;
  if (settings.breaks.some(({ from, to }) => from <= now && now < to)) return null;
  const monday = DateTime.fromMillis(now, { zone: generation.timeZone })
    .startOf('week')
    .set({ hour: DIGEST_HOUR });
  const late = now - monday.toMillis();
  return late >= 0 && late < 2 * DAY ? monday.toISODate() : null;
}
