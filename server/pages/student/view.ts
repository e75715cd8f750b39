import { currentCards } from '../../actions/current-cards.ts';
import { loadCourse } from '../../actions/load-course.ts';
import type { LoadedCourse } from '../../actions/load-course.ts';
import type { Card } from '../../analysis/suggestions/cards.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { Id } from '../../course/record.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { recordShown } from '../../store/card-views.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isErased } from '../../store/erasures.ts';
import { listDrafts, listGoalNotes } from '../../store/goal-notes.ts';
import type { Draft } from '../../store/goal-notes.ts';
import { findPreferences } from '../../store/student-choices.ts';
import type { Preferences } from '../../store/student-choices.ts';
import type { StudentContext } from '../route.ts';
import { datesFor } from '../staff/dates.ts';
import { cardView } from './cards.ts';
import { notesView } from './notes.ts';
import type { NotesView } from './notes.ts';
import { studentKeyOf } from './student.ts';

const SOON = 5 * MINUTE;

/** Why a page has no cards. `views/student/no-cards.ejs` has the words. */
type Lack = 'off' | 'opted-out' | 'not-ready' | 'stale' | 'new-here' | 'caught-up';

/** All that is on one student's page, for them or for staff who preview it. */
export interface Contents extends NotesView, Preferences {
  cards: Card[];
  lack: Lack;
}

interface Subject {
  stored: StoredCourse;
  loaded: LoadedCourse | null;
  studentId: Id;
  now: Time;
}

export async function contentsFor(subject: Subject, drafts: Draft[]): Promise<Contents> {
  const { stored, loaded, studentId, now } = subject;
  const [preferences, notes, cards] = await Promise.all([
    findPreferences({ courseKey: stored.key, studentId }),
    listGoalNotes(stored.key, studentId),
    loaded && currentCards(stored, loaded, [studentId], now),
  ]);
  return {
    ...preferences,
    ...notesView(notes, drafts, loaded?.results.get(studentId)?.notes ?? []),
    cards: cards?.get(studentId) ?? [],
    lack: preferences.optedOut ? 'opted-out' : lackFor(subject),
  };
}

function lackFor({ stored: { settings, generation }, loaded, studentId, now }: Subject): Lack {
  if (!settings.suggestions) return 'off';
  if (!loaded || !generation) return 'not-ready';
  if (now - generation.syncedAt > AUDIENCE_LIFETIME) return 'stale';
  return loaded.results.has(studentId) ? 'caught-up' : 'new-here';
}

/** The locals of `student/index`. Its cards count as shown. */
export async function ownPage(context: StudentContext): Promise<object> {
  const { course: stored, school, session, query, now } = context;
  const student = studentKeyOf(context);
  const [erased, loaded, drafts] = await Promise.all([
    isErased(school.id, session.userId),
    stored.connection ? loadCourse(stored) : null,
    session.readOnly ? [] : listDrafts(student),
  ]);
  if (erased) return { erased };

  const contents = await contentsFor({ stored, loaded, studentId: session.userId, now }, drafts);
  const { cards, optedOut } = contents;
  const cardIds = cards.map(({ id }) => id);
  if (!session.readOnly) await recordShown(student, cardIds, now);
  const courseZone = loaded?.course.calendar.timeZone ?? 'UTC';
  const dates = datesFor(session.timeZone ?? courseZone, courseZone, now);
  // Cards must not shift under a reader's finger, so only a page that is waiting looks again.
  const waiting = !optedOut && (cards[0]?.target.kind ?? 'prompt') === 'prompt';
  return {
    ...contents,
    cards: cards.map((card) => cardView(card, dates, now)),
    dates,
    erased,
    readOnly: session.readOnly,
    refreshing: waiting && isBeingRefreshed(stored, now),
    hidden: query.get('hidden'),
    hiddenPlace: Math.min(Number(query.get('place')), cards.length),
    done: query.get('done'),
  };
}

function isBeingRefreshed({ connection, work }: StoredCourse, now: Time): boolean {
  if (!connection || connection.dead) return false;
  return work.leaseUntil !== null || (work.wanted > 0 && work.dueAt - now < SOON);
}
