import { mean } from 'd3-array';
import { eventsBesidePosts, isReceived } from '../../course/activities.ts';
import { weekAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { isStudent } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf, weeksOf } from '../../course/weeks.ts';
import { TIE_OF, TIES } from './ties.ts';
import type { Tie } from './ties.ts';
import type { StudentGoals } from './types.ts';

const FEWEST_WEEKS = 3;

/** What a student did after the opening weeks. */
export interface LaterActivity {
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
  groups: (LaterActivity & { tie: Tie; students: number })[];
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
  const outcomes = measureLaterActivity(course);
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

export function measureLaterActivity(course: Course): Map<Id, LaterActivity> {
  const calendar = calendarOf(course);
  const { weeks } = calendar;
  const opening = openingWeeksOf(course);
  const later = new Map(
    course.people.map(({ id }) => [id, { weeksStayed: 0, submissions: 0, revisits: 0 }]),
  );
  const noteActive = (id: Id, at: Time): LaterActivity | undefined => {
    const stayed = weekAt(calendar, at) + 1 - opening;
    const activity = stayed > 0 ? later.get(id) : undefined;
    if (activity) activity.weeksStayed = Math.max(activity.weeksStayed, stayed);
    return activity;
  };
  for (const { actorId, action, at } of eventsBesidePosts(course)) {
    if (!isReceived(action)) noteActive(actorId, at);
  }
  for (const { studentId, submittedAt } of course.duties) {
    const activity = submittedAt !== null && noteActive(studentId, submittedAt);
    if (activity) activity.submissions++;
  }
  const weekEnds = new Map<Id, Time>();
  for (const { topicId, authorId, createdAt } of course.posts) {
    if (!isStudent(course, authorId)) continue;
    // A discussion's own week is that of its due date, or else of its first student post.
    if (!weekEnds.has(topicId)) {
      const at = Math.max(createdAt, topicsById(course).get(topicId)?.dueAt ?? createdAt);
      weekEnds.set(topicId, weeks[weekAt(calendar, at)]?.to ?? Math.max(at, weeks[0]!.to));
    }
    const activity = noteActive(authorId, createdAt);
    if (activity && createdAt >= weekEnds.get(topicId)!) activity.revisits++;
  }
  return later;
}
