import { mean } from 'd3-array';
import { activitiesOf, isReceived } from '../../course/activities.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { weekIndexAt, weeksOf } from '../../course/weeks.ts';
import { TIE_OF, TIES } from './ties.ts';
import type { Tie } from './ties.ts';
import type { StudentGoals } from './types.ts';

const FEWEST_WEEKS = 3;

/** What a student did after the opening weeks. */
export interface Outcome {
  /** From then to their last week with any activity. */
  weeksStayed: number;
  submissions: number;
  /** Posts in a discussion whose own week had passed. */
  revisits: number;
}

export interface Outcomes {
  /** Ties are read at the end of this many weeks. */
  openingWeeks: number;
  laterWeeks: number;
  /** Means, for each tie that someone had. */
  groups: (Outcome & { tie: Tie; students: number })[];
}

/**
 * Groups students by their tie after the first third of the weeks so far, and counts what came
 * later. Over the same weeks, staying longer would itself make ties. Null early in a course.
 */
export function compareOutcomes(
  course: Course,
  students: ReadonlyMap<Id, StudentGoals>,
): Outcomes | null {
  const weeks = weeksOf(course).length;
  if (weeks < FEWEST_WEEKS) return null;
  const openingWeeks = openingWeeksOf(course);
  const outcomes = outcomesOf(course);
  const groups = TIES.flatMap((tie) => {
    const members = [...students]
      .filter(([, goals]) => TIE_OF[goals.weeks[openingWeeks - 1]!.connectionClass] === tie)
      .map(([id]) => outcomes.get(id)!);
    if (members.length === 0) return [];
    return {
      tie,
      students: members.length,
      weeksStayed: mean(members, ({ weeksStayed }) => weeksStayed)!,
      submissions: mean(members, ({ submissions }) => submissions)!,
      revisits: mean(members, ({ revisits }) => revisits)!,
    };
  });
  return { openingWeeks, laterWeeks: weeks - openingWeeks, groups };
}

function openingWeeksOf(course: Course): number {
  return Math.round(weeksOf(course).length / 3);
}

const outcomesOf = memo((course: Course): Map<Id, Outcome> => {
  const opening = openingWeeksOf(course);
  const outcomes = new Map(
    course.people.map(({ id }) => [id, { weeksStayed: 0, submissions: 0, revisits: 0 }]),
  );
  const noteActive = (id: Id, at: number): Outcome | undefined => {
    const stayed = weekIndexAt(course, at) + 1 - opening;
    const outcome = stayed > 0 ? outcomes.get(id) : undefined;
    if (outcome) outcome.weeksStayed = Math.max(outcome.weeksStayed, stayed);
    return outcome;
  };
  for (const { actorId, action, at } of activitiesOf(course)) {
    if (!isReceived(action)) noteActive(actorId, at);
  }
  for (const { studentId, submittedAt } of course.duties) {
    const outcome = submittedAt !== null && noteActive(studentId, submittedAt);
    if (outcome) outcome.submissions++;
  }
  const weekEnds = new Map<Id, number>();
  for (const { topicId, authorId, createdAt } of course.posts) {
    if (!isStudent(course, authorId)) continue;
    // A discussion's own week is that of its due date, or else of its first student post.
    if (!weekEnds.has(topicId)) {
      const at = Math.max(createdAt, topicsById(course).get(topicId)?.dueAt ?? createdAt);
      weekEnds.set(
        topicId,
        weeksOf(course)[weekIndexAt(course, at)]?.to ?? Math.max(at, weeksOf(course)[0]!.to),
      );
    }
    const outcome = noteActive(authorId, createdAt);
    if (outcome && createdAt >= weekEnds.get(topicId)!) outcome.revisits++;
  }
  return outcomes;
});
