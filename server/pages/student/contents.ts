import { cardsGiven, confirmSuggestions } from '../../actions/suggestions/current-cards.ts';
import type { ConfirmContext } from '../../actions/published/confirm.ts';
import { loadDetails, loadSuggestions } from '../../actions/published/load.ts';
import type { PublishedSuggestions } from '../../actions/published/load.ts';
import { peopleBehind } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { Id } from '../../course/record.ts';
import { findCardViews } from '../../store/observed/card-views.ts';
import type { CardView } from '../../analysis/suggestions/types.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import { listDrafts, listGoalNotes } from '../../store/entered/goal-notes.ts';
import { findPreferences } from '../../store/entered/student-choices.ts';
import type { Preferences } from '../../store/entered/student-choices.ts';
import { notesView } from './notes.ts';
import type { NotesView } from './notes.ts';

/** Why a page has no cards. `views/student/no-cards.ejs` has the words. */
type Lack =
  | 'off'
  | 'opted-out'
  | 'not-ready'
  | 'stale'
  | 'unconfirmed'
  | 'new-here'
  | 'updating'
  | 'caught-up';

/** All that is on one student's page, for them or for staff who preview it. */
export interface StudentPageContents extends NotesView, Preferences {
  cards: Card[];
  /** How many more the student has, which the reader may not see. */
  withheld: number;
  /** By card id, for those that have been on their page before. */
  seen: Map<Id, CardView>;
  lack: Lack;
  /** The course's. */
  timeZone: string;
}

interface PageOwner extends ConfirmContext {
  studentId: Id;
}

interface Reader {
  seesDrafts: boolean;
  /** For staff whom Canvas limits to some sections. */
  mayView?: (id: Id | null) => boolean;
}

/** A class opens this page all at once, so it reads each collection once, and only rows it needs. */
export async function contentsFor(
  subject: PageOwner,
  reader: Reader,
): Promise<StudentPageContents> {
  const { stored, studentId, now } = subject;
  const student = { courseKey: stored.key, studentId };
  const [published, notes, drafts, dismissals] = await Promise.all([
    stored.connection ? loadSuggestions(stored, [studentId]) : null,
    listGoalNotes(stored.key, studentId),
    reader.seesDrafts ? listDrafts(student) : [],
    listDismissals(stored.key, [studentId]),
  ]);
  const suggested = published?.suggestions.get(studentId) ?? [];
  const targets = suggested.map(({ target }) => target);
  const peopleIds = published ? peopleBehind(published.course, targets) : [];
  const needsVerdicts = notes.length > 0 || suggested.some(({ affinity }) => affinity === 'goal');
  const [{ optedOutIds, ...preferences }, views, details] = await Promise.all([
    findPreferences(student, peopleIds),
    findCardViews(student, targets.map(cardIdOf)),
    needsVerdicts ? loadDetails(stored, [studentId], ['notes']) : null,
  ]);

  const verdicts = details?.get(studentId)?.notes ?? [];
  const dismissedIds = dismissals.map(({ threadId }) => threadId);
  const cardsIn = (some: PublishedSuggestions, ids = optedOutIds): Card[] => {
    const choices = { studentId, dismissedIds, notes, verdicts, optedOutIds: new Set(ids) };
    return cardsGiven(stored, some, choices, now);
  };
  const confirmed = published && (await confirmSuggestions(subject, published, studentId, cardsIn));
  const cardsWithout = (ids: Id[]): Card[] => (confirmed ? cardsIn(confirmed, ids) : []);
  const own = cardsWithout(optedOutIds);
  const { mayView } = reader;
  // To a limited reader, other sections' students are as absent as those who have opted out.
  const cards = mayView
    ? cardsWithout([...optedOutIds, ...peopleIds.filter((id) => !mayView(id))])
        .filter(({ id }) => own.some((card) => card.id === id))
        .filter(({ target, authorId }) => target.kind === 'prompt' || mayView(authorId))
    : own;
  return {
    ...preferences,
    ...notesView(notes, drafts, verdicts),
    cards,
    withheld: own.length - cards.length,
    seen: new Map(views.map((view) => [view.cardId, view])),
    lack: preferences.optedOut ? 'opted-out' : lackFor(subject, confirmed),
    timeZone: published?.course.calendar.timeZone ?? 'UTC',
  };
}

function lackFor(
  { stored: { settings, generation, work }, studentId, now }: PageOwner,
  published: Awaited<ReturnType<typeof confirmSuggestions>> | null,
): Lack {
  if (!settings.suggestions) return 'off';
  if (!published || !generation) return 'not-ready';
  if (now - generation.syncedAt > AUDIENCE_LIFETIME) return 'stale';
  if (!published.suggestions.has(studentId)) return 'new-here';
  if (published.state === 'changed') return 'updating';
  if (published.state !== 'confirmed') return 'unconfirmed';
  // They may have opted back in, or hidden their last card, since the analysis.
  return generation.edits === work.edits ? 'caught-up' : 'updating';
}
