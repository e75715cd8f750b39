import { mean } from 'd3-array';
import { eventsBesidePosts, isReceived } from '../../course/activities.ts';
import { weekAt } from '../../course/calendar.ts';
import type { ClassCalendar } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { linkedPostsOf } from '../../course/post-links.ts';
import type { Id } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { FEWEST_WEEKS_COMPARED } from './thresholds.ts';
import { TIE_OF, TIES } from './ties.ts';
import type { TieClass } from './ties.ts';
import type { StudentGoals } from './types.ts';

/** What a student did after the opening weeks. */
export interface LaterActivity {
  /** From then to their last week with any activity. */
  weeksStayed: number;
  submissions: number;
  /** Posts in a discussion whose own week had passed. */
  revisits: number;
}

export interface TieOutcomes {
  /** Ties are read at the end of this many weeks. */
  openingWeeks: number;
  laterWeeks: number;
  /** Means, for each tie that someone had. */
  groups: (LaterActivity & { tie: TieClass; students: number })[];
}

/**
 * Groups students by their tie after the first third of the weeks so far, and counts what came
 * later. Over the same weeks, staying longer would itself make ties. Null early in a course.
 */
export function compareOutcomes(
  calendar: ClassCalendar,
  students: (Pick<StudentGoals, 'weeks'> & { laterActivity: LaterActivity })[],
): TieOutcomes | null {
  const weeks = calendar.weeks.length;
  if (weeks < FEWEST_WEEKS_COMPARED) return null;
  const openingWeeks = openingWeeksOf(calendar);
  const groups = TIES.flatMap((tie) => {
    const members = students
      .filter((student) => TIE_OF[student.weeks[openingWeeks - 1]?.connectionClass ?? 'S7'] === tie)
      .map(({ laterActivity }) => laterActivity);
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

function openingWeeksOf({ weeks }: ClassCalendar): number {
  return Math.round(weeks.length / 3);
}

export function measureLaterActivity(course: Course): Map<Id, LaterActivity> {
  const calendar = calendarOf(course);
  const { weeks } = calendar;
  const opening = openingWeeksOf(calendar);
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
  for (const { post, writer } of linkedPostsOf(course)) {
    if (writer !== 'student') continue;
    const { topicId, authorId, createdAt } = post;
    // A discussion's own week is that of its due date, or else of its first student post.
    if (!weekEnds.has(topicId)) {
      const at = Math.max(createdAt, topicsById(course).get(topicId)?.dueAt ?? createdAt);
      weekEnds.set(topicId, weeks[weekAt(calendar, at)]?.to ?? Math.max(at, weeks[0]!.to));
    }
    const activity = noteActive(authorId!, createdAt);
    if (activity && createdAt >= weekEnds.get(topicId)!) activity.revisits++;
  }
  return later;
}
