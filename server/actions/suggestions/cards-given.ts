import type { NoteVerdict } from '../../analysis/goals/types.ts';
import { cardFor } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { OfferContext } from '../../analysis/suggestions/cards/eligibility.ts';
import { CARD_COUNT } from '../../analysis/suggestions/thresholds.ts';
import type { Suggestion } from '../../analysis/suggestions/types.ts';
import type { CoursePart } from '../../course/course.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isKithNoteId } from '../../store/entered/goal-notes.ts';

/** The first of the suggestions that hold against the audiences, settings and opt-outs at `now`. */
export function cardsGiven(
  { settings }: StoredCourse,
  course: CoursePart,
  suggestions: Suggestion[],
  { studentId, optedOutIds }: { studentId: Id; optedOutIds: ReadonlySet<Id> },
  now: Time,
): Card[] {
  if (!settings.suggestions || optedOutIds.has(studentId)) return [];
  const { excludedTopicIds } = settings;
  const context: OfferContext = { course, now, excludedTopicIds, optedOutIds };
  const cards: Card[] = [];
  for (const suggestion of suggestions) {
    const card = cardFor(context, studentId, suggestion, cards);
    if (card && cards.push(card) === CARD_COUNT) break;
  }
  return cards;
}

/** Without the goals' bearing, if one that the analysis went by has since been edited or deleted. */
export function underGoals(
  suggestions: Suggestion[],
  notes: GoalNote[],
  verdicts: NoteVerdict[],
): Suggestion[] {
  const goalsStand = verdicts.every(
    ({ noteId, hasGoal }) =>
      !hasGoal || !isKithNoteId(noteId) || notes.some(({ id }) => id === noteId),
  );
  return suggestions.map((each) =>
    goalsStand || each.affinity !== 'goal' ? each : { ...each, affinity: undefined },
  );
}
