import { group } from 'd3-array';
import { cardFor } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { OfferContext } from '../../analysis/suggestions/cards/eligibility.ts';
import { CARD_COUNT } from '../../analysis/suggestions/thresholds.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import type { StudentResult } from '../../analysis/score.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { listDismissals } from '../../store/dismissals.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isKithNoteId, listGoalNotes } from '../../store/goal-notes.ts';
import { listOptedOutIds } from '../../store/student-choices.ts';
import type { LoadedCourse } from '../published/load-course.ts';

/** What bears on one student's cards, and may be newer than the snapshot. */
export interface Choices {
  studentId: Id;
  dismissedIds: Id[];
  notes: GoalNote[];
  optedOutIds: ReadonlySet<Id>;
}

/**
 * What a student may be shown at `now`: the snapshot's suggestions, held against the audiences,
 * settings, dismissals and opt-outs as they are. Every page and message takes its cards from here.
 */
export function cardsGiven(
  { settings }: StoredCourse,
  { course, results }: LoadedCourse,
  { studentId, dismissedIds, notes, optedOutIds }: Choices,
  now: Time,
): Card[] {
  const result = results.get(studentId);
  if (!result || !settings.suggestions || optedOutIds.has(studentId)) return [];
  const { excludedTopicIds } = settings;
  const given: OfferContext = { course, now, excludedTopicIds, optedOutIds };
  const sameGoals = goalsStand(result, notes);
  const cards: Card[] = [];
  for (const { target, affinity } of result.suggested) {
    if (dismissedIds.includes(cardIdOf(target))) continue;
    const holds = affinity !== 'goal' || sameGoals;
    const card = cardFor(given, studentId, { target, affinity: holds ? affinity : undefined });
    if (card && cards.push(card) === CARD_COUNT) break;
  }
  return cards;
}

/** The cards of many students at once. */
export async function currentCards(
  stored: StoredCourse,
  loaded: LoadedCourse,
  studentIds: Id[],
  now: Time,
): Promise<Map<Id, Card[]>> {
  const [dismissals, optedOut, allNotes] = await Promise.all([
    listDismissals(stored.key, studentIds),
    listOptedOutIds(stored.key),
    listGoalNotes(stored.key, studentIds.length === 1 ? studentIds[0] : undefined),
  ]);
  const optedOutIds = new Set(optedOut);
  const dismissalsOf = group(dismissals, ({ studentId }) => studentId);
  const notesOf = group(allNotes, ({ authorId }) => authorId);
  const choicesOf = (studentId: Id): Choices => ({
    studentId,
    dismissedIds: dismissalsOf.get(studentId)?.map(({ threadId }) => threadId) ?? [],
    notes: notesOf.get(studentId) ?? [],
    optedOutIds,
  });
  return new Map(studentIds.map((id) => [id, cardsGiven(stored, loaded, choicesOf(id), now)]));
}

/** False when a goal that the analysis went by has since been edited or deleted. */
function goalsStand(result: StudentResult, notes: GoalNote[]): boolean {
  return result.notes.every(
    ({ noteId, hasGoal }) =>
      !hasGoal || !isKithNoteId(noteId) || notes.some(({ id }) => id === noteId),
  );
}
