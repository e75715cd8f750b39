// The analysis may be older than what a student has just done, so their list is put in order here.
import { judgeGoal } from '../../analysis/goals/judge.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import type { Written } from '../../analysis/standings.ts';
import { CARD_COUNT, GOAL_MATCH } from '../../analysis/suggestions/thresholds.ts';
import { cardIdOf } from '../../analysis/suggestions/types.ts';
import type { CardView, Suggestion } from '../../analysis/suggestions/types.ts';
import { contentWords } from '../../analysis/text/words.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { threadsOf } from '../../course/threads.ts';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';

const MOST_MOVED_BY_A_NOTE = 2;
const RESTORED_FOR = DAY;

const idOf = ({ target }: Suggestion): Id => cardIdOf(target);

/** The first of each. */
export function distinct(suggestions: Suggestion[]): Suggestion[] {
  const ids = suggestions.map(idOf);
  return suggestions.filter((each, place) => ids.indexOf(idOf(each)) === place);
}

function bare(cardId: Id): Suggestion {
  const id = cardId.replace(/^prompt-/, '');
  return { target: { kind: id === cardId ? 'thread' : 'prompt', id } };
}

/** The first few, which need answers most, start at a different one for each student. */
export function inTurn(threadIds: Id[], studentId: Id): Suggestion[] {
  if (threadIds.length === 0) return [];
  const half = Math.ceil(threadIds.length / 2);
  const start = Buffer.from(studentId).reduce((sum, byte) => (31 * sum + byte) % 9973, 0) % half;
  return [
    ...threadIds.slice(start, half),
    ...threadIds.slice(0, start),
    ...threadIds.slice(half),
  ].map(bare);
}

export function restoredIn(views: CardView[], now: Time): Suggestion[] {
  return views
    .filter(({ restoredAt = 0 }) => now - restoredAt < RESTORED_FOR)
    .sort((a, b) => (b.restoredAt ?? 0) - (a.restoredAt ?? 0))
    .map(({ cardId }) => bare(cardId));
}

export function isTakenUp({ target: { kind, id } }: Suggestion, written: Written[]): boolean {
  return written.some(({ topicId, threadIds, firstPostAt }) =>
    kind === 'thread' ? threadIds.includes(id) : topicId === id && firstPostAt !== null,
  );
}

/** Undo leaves a card in its old place if it still has one among those shown, and else puts it first. */
export function withRestored(list: Suggestion[], restored: Suggestion[]): Suggestion[] {
  const restoredIds = new Set(restored.map(idOf));
  const isInPlace = list.slice(0, CARD_COUNT).filter((each) => restoredIds.has(idOf(each)));
  if (isInPlace.length === restored.length) return list;
  const known = (one: Suggestion): Suggestion =>
    list.find((each) => idOf(each) === idOf(one)) ?? one;
  return distinct([...restored.map(known), ...list]);
}

/** The words of the goals that the analysis has not seen. */
export function newGoalWords(
  course: CourseOutline,
  notes: GoalNote[],
  verdicts: NoteVerdict[],
): Set<string> {
  const unseen = notes.filter(({ id }) => !verdicts.some(({ noteId }) => noteId === id));
  return new Set(
    unseen
      .filter(({ text }) => judgeGoal(text).hasGoal)
      .flatMap(({ text }) => contentWords(course, text)),
  );
}

/** Those of the recent threads whose openings share most with the words, best first. */
export function closestTo(
  words: Set<string>,
  outline: CourseOutline,
  part: CoursePart,
  among: Suggestion[],
): Suggestion[] {
  if (words.size === 0) return [];
  return among
    .map((suggestion) => {
      const opening = threadsOf(part).get(idOf(suggestion))?.opening;
      const text =
        opening && part.asOf - opening.createdAt <= GOAL_MATCH.oldest ? opening.text : '';
      const shared = new Set(contentWords(outline, text).filter((word) => words.has(word))).size;
      return { suggestion, shared };
    })
    .filter(({ shared }) => shared >= GOAL_MATCH.words)
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST_MOVED_BY_A_NOTE)
    .map(({ suggestion }) => ({ ...suggestion, affinity: 'goal' }));
}
