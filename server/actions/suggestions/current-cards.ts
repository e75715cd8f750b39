import { group } from 'd3-array';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import { cardFor } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { OfferContext } from '../../analysis/suggestions/cards/eligibility.ts';
import { CARD_COUNT } from '../../analysis/suggestions/thresholds.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import { isKithNoteId, listGoalNotes } from '../../store/entered/goal-notes.ts';
import { chunksOf } from '../../store/rebuildable/collection.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import { loadDetails, loadSuggestions } from '../published/load.ts';
import type { PublishedSuggestions } from '../published/load.ts';

/** Few enough that parsing the threads on their cards does not hold up other requests. */
const STUDENTS_PER_LOAD = 25;

/** What bears on one student's cards, and may be newer than the analysis. */
interface CardChoices {
  studentId: Id;
  dismissedIds: Id[];
  optedOutIds: ReadonlySet<Id>;
  notes: GoalNote[];
  /** On the notes as the analysis saw them. */
  verdicts: NoteVerdict[];
}

/**
 * What a student may be shown at `now`: the published suggestions, held against the audiences,
 * settings, dismissals and opt-outs as they are. Every page and message takes its cards from here.
 */
export function cardsGiven(
  { settings }: StoredCourse,
  { course, suggestions }: PublishedSuggestions,
  choices: CardChoices,
  now: Time,
): Card[] {
  const { studentId, dismissedIds, optedOutIds } = choices;
  if (!settings.suggestions || optedOutIds.has(studentId)) return [];
  const { excludedTopicIds } = settings;
  const context: OfferContext = { course, now, excludedTopicIds, optedOutIds };
  const cards: Card[] = [];
  for (const suggestion of suggestions.get(studentId) ?? []) {
    if (dismissedIds.includes(cardIdOf(suggestion.target))) continue;
    const holds = suggestion.affinity !== 'goal' || goalsStand(choices);
    const card = cardFor(
      context,
      studentId,
      holds ? suggestion : { ...suggestion, affinity: undefined },
    );
    if (card && cards.push(card) === CARD_COUNT) break;
  }
  return cards;
}

/** The cards of many students. */
export async function currentCards(
  stored: StoredCourse,
  studentIds: Id[],
  now: Time,
): Promise<Map<Id, Card[]>> {
  const [optedOut, allNotes] = await Promise.all([
    listOptedOutIds(stored.key),
    listGoalNotes(stored.key),
  ]);
  const optedOutIds = new Set(optedOut);
  const notesOf = group(allNotes, ({ authorId }) => authorId);
  const cards = new Map<Id, Card[]>();
  for (const ids of chunksOf(studentIds, STUDENTS_PER_LOAD)) {
    const [published, details, dismissals] = await Promise.all([
      loadSuggestions(stored, ids),
      loadDetails(stored, ids, ['notes']),
      listDismissals(stored.key, ids),
    ]);
    for (const studentId of ids) {
      const choices = {
        studentId,
        dismissedIds: dismissals
          .filter((each) => each.studentId === studentId)
          .map(({ threadId }) => threadId),
        optedOutIds,
        notes: notesOf.get(studentId) ?? [],
        verdicts: details.get(studentId)?.notes ?? [],
      };
      cards.set(studentId, published ? cardsGiven(stored, published, choices, now) : []);
    }
  }
  return cards;
}

/** False when a goal that the analysis went by has since been edited or deleted. */
function goalsStand({ notes, verdicts }: CardChoices): boolean {
  return verdicts.every(
    ({ noteId, hasGoal }) =>
      !hasGoal || !isKithNoteId(noteId) || notes.some(({ id }) => id === noteId),
  );
}
