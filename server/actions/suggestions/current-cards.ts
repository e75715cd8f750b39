import { group } from 'd3-array';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import { cardFor } from '../../analysis/suggestions/cards/cards.ts';
import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { OfferContext } from '../../analysis/suggestions/cards/eligibility.ts';
import { CARD_COUNT } from '../../analysis/suggestions/thresholds.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import type { Suggestion } from '../../analysis/suggestions/types.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import { isKithNoteId, listGoalNotes } from '../../store/entered/goal-notes.ts';
import { chunksOf } from '../../store/rebuildable/collection.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import { confirmShown } from '../published/confirm.ts';
import type { ConfirmContext, ConfirmedPart } from '../published/confirm.ts';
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
 * settings, dismissals and opt-outs as they are. Every page and message takes its cards from here,
 * by way of `confirmSuggestions`.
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

/**
 * The student's suggestions with only the threads that Canvas confirms. The spare ones are asked
 * about only if one of `cardsIn`'s is withheld.
 */
export async function confirmSuggestions(
  context: ConfirmContext,
  published: PublishedSuggestions,
  studentId: Id,
  cardsIn: (published: PublishedSuggestions) => Card[],
): Promise<PublishedSuggestions & Pick<ConfirmedPart, 'state'>> {
  const all = published.suggestions.get(studentId) ?? [];
  const confirm = (suggestions: Suggestion[]): Promise<ConfirmedPart> => {
    const idsOf = (kind: Suggestion['target']['kind']): Id[] =>
      suggestions.filter(({ target }) => target.kind === kind).map(({ target }) => target.id);
    const topicIds = [...idsOf('prompt'), ...suggestions.flatMap(({ tie }) => tie?.topicId ?? [])];
    return confirmShown(context, published.course, {
      studentId,
      topicIds,
      threadIds: idsOf('thread'),
    });
  };
  const cardIds = new Set(cardsIn(published).map(({ id }) => id));
  const first = await confirm(all.filter(({ target }) => cardIds.has(cardIdOf(target))));
  return { ...published, ...(first.state === 'changed' ? await confirm(all) : first) };
}

/** The cards of many students. */
export async function currentCards(
  context: ConfirmContext,
  studentIds: Id[],
): Promise<Map<Id, Card[]>> {
  const { stored, now } = context;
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
    const cardsOf = async (studentId: Id): Promise<Card[]> => {
      const choices = {
        studentId,
        dismissedIds: dismissals
          .filter((each) => each.studentId === studentId)
          .map(({ threadId }) => threadId),
        optedOutIds,
        notes: notesOf.get(studentId) ?? [],
        verdicts: details.get(studentId)?.notes ?? [],
      };
      const cardsIn = (some: PublishedSuggestions): Card[] =>
        cardsGiven(stored, some, choices, now);
      return published
        ? cardsIn(await confirmSuggestions(context, published, studentId, cardsIn))
        : [];
    };
    const lists = await Promise.all(ids.map(cardsOf));
    ids.forEach((id, index) => cards.set(id, lists[index] ?? []));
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
