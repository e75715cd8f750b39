import { group } from 'd3-array';
import { cardFor } from '../analysis/suggestions/cards.ts';
import type { Card } from '../analysis/suggestions/cards.ts';
import type { Circumstances } from '../analysis/suggestions/eligibility.ts';
import { CARD_COUNT, cardIdOf } from '../analysis/suggestions/types.ts';
import type { StudentResult } from '../analysis/score.ts';
import type { GoalNote, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { StoredCourse } from '../store/courses.ts';
import { isKithNoteId, listGoalNotes } from '../store/goal-notes.ts';
import { listDismissals, listOptedOutIds } from '../store/student-choices.ts';
import type { LoadedCourse } from './load-course.ts';

/**
 * What each student may be shown at `now`: the snapshot's suggestions, held against the audiences,
 * settings, dismissals and opt-outs as they are. Every page and message takes its cards from here.
 */
export async function currentCards(
  { key, settings }: StoredCourse,
  { course, results }: LoadedCourse,
  studentIds: Id[],
  now: Time,
): Promise<Map<Id, Card[]>> {
  const citesGoal = studentIds.some((id) =>
    results.get(id)?.suggested.some(({ affinity }) => affinity === 'goal'),
  );
  const [dismissals, optedOutIds, notes] = await Promise.all([
    listDismissals(key, studentIds),
    listOptedOutIds(key),
    citesGoal ? listGoalNotes(key, studentIds.length === 1 ? studentIds[0] : undefined) : [],
  ]);
  const { excludedTopicIds } = settings;
  const given: Circumstances = { course, now, excludedTopicIds, optedOutIds: new Set(optedOutIds) };
  const dismissalsOf = group(dismissals, ({ studentId }) => studentId);
  const notesOf = group(notes, ({ authorId }) => authorId);

  const cardsOf = (id: Id): Card[] => {
    const result = results.get(id);
    if (!result || !settings.suggestions || given.optedOutIds.has(id)) return [];
    const dismissed = new Set(dismissalsOf.get(id)?.map(({ threadId }) => threadId));
    const sameGoals = goalsStand(result, notesOf.get(id) ?? []);
    return result.suggested
      .filter(({ target }) => !dismissed.has(cardIdOf(target)))
      .map(({ target, affinity }) => ({
        target,
        affinity: affinity === 'goal' && !sameGoals ? undefined : affinity,
      }))
      .flatMap((suggestion) => cardFor(given, id, suggestion) ?? [])
      .slice(0, CARD_COUNT);
  };
  return new Map(studentIds.map((id) => [id, cardsOf(id)]));
}

/** False when a goal that the analysis went by has since been edited or deleted. */
function goalsStand(result: StudentResult, notes: GoalNote[]): boolean {
  return result.notes.every(
    ({ noteId, hasGoal }) =>
      !hasGoal || !isKithNoteId(noteId) || notes.some(({ id }) => id === noteId),
  );
}
