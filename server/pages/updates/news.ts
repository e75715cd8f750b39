import { isUpdating, readingState } from '../../actions/sync/progress.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { Session } from '../../store/sessions.ts';
import { datesFor } from '../format/dates.ts';
import { languageOf } from '../format/language.ts';

/** What a page was drawn from. */
export interface Shown {
  changedAt: Time;
  syncedAt: Time;
  failing: boolean;
  /** Too old for its audiences to be trusted, which any new sync mends. */
  stale: boolean;
}

/** What `updates.js` shows. Each text goes into the elements whose `data-news` names it. */
export interface News {
  /** Work under way. It changes often, so it is not read aloud. */
  activity: string;
  outcome: string;
  /** For staff: the same in a whole sentence, with the cause of a failure. */
  sync: string;
  /** Whether drawing the page again would show something else. */
  changed: boolean;
  /** How long to wait before asking again. */
  pause: number;
}

/** The locals of `updates/line`. */
export interface Following extends News {
  url: string;
  words: { refresh: string; ended: string; unreachable: string };
}

interface Follower {
  stored: StoredCourse;
  session: Session;
  now: Time;
}

const PAUSES = { reading: 2 * SECOND, soon: 10 * SECOND, staff: 30 * SECOND, student: 60 * SECOND };
/** Students of a large class ask less often, so that all together make about this many a second. */
const REQUESTS_PER_SECOND = 40;

function shownOf({ stored, now }: Follower): Shown {
  const { changedAt = 0, syncedAt = 0 } = stored.generation ?? {};
  const failing = stored.sync.error !== null;
  return { changedAt, syncedAt, failing, stale: now - syncedAt > AUDIENCE_LIFETIME };
}

/** For a page that is being drawn now. */
export function following(follower: Follower): Following {
  const shown = shownOf(follower);
  const path = follower.session.audience === 'student' ? '/student/freshness' : '/freshness';
  const query = Object.entries(shown).map(([name, value]) => `${name}=${Number(value)}`);
  const { say } = languageOf(follower.session);
  const words = {
    refresh: say('news.refresh'),
    ended: say('news.ended'),
    unreachable: say('news.unreachable'),
  };
  return { ...newsSince(shown, follower), url: `${path}?${query.join('&')}`, words };
}

export function newsSince(shown: Shown, follower: Follower): News {
  const { stored, session, now } = follower;
  const isStaff = session.audience === 'staff';
  const current = shownOf(follower);
  const state = readingState(stored, now);
  const hasSynced = current.syncedAt > shown.syncedAt;
  const changed =
    current.changedAt !== shown.changedAt ||
    (shown.stale && hasSynced) ||
    // A staff page has a notice about the failure.
    (isStaff && current.failing !== shown.failing);

  const { say } = languageOf(session);
  const news = { activity: '', outcome: '' };
  if (state === 'failed') news.outcome = say('news.failed');
  else if (changed) news.outcome = say('news.changed');
  else if (state === 'waiting') news.activity = say('news.waiting');
  else if (state === 'reading')
    news.activity = say('news.reading', { share: stored.sync.progress });
  else if (hasSynced) news.outcome = say('news.same');
  return {
    ...news,
    changed,
    sync: isStaff ? syncSentence(follower) : '',
    pause: pauseFor(follower),
  };
}

function syncSentence({ stored, session, now }: Follower): string {
  const { generation, sync } = stored;
  switch (readingState(stored, now)) {
    case 'waiting':
      return 'Kith is about to read the course.';
    case 'reading':
      return 'Kith is reading the course.';
    case 'failed':
      return `The last sync failed. ${sync.error ?? 'Kith needs to be connected again.'}`;
    case 'idle': {
      if (!generation) return '';
      const { timeZone, fullAt } = generation;
      const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
      return `Kith last read the whole course on ${dates.moment(fullAt)}.`;
    }
  }
}

function pauseFor({ stored, session, now }: Follower): number {
  const isStudent = session.audience === 'student';
  const longest = isStudent ? PAUSES.student : PAUSES.staff;
  if (!isUpdating(stored, now)) return longest;
  const isNow = stored.work.running || (stored.work.dueAt ?? Infinity) <= now;
  const askers = isStudent ? (stored.generation?.students ?? 0) : 0;
  const fair = (SECOND * askers) / REQUESTS_PER_SECOND;
  return Math.min(longest, Math.max(fair, isNow ? PAUSES.reading : PAUSES.soon));
}
