// What a course has for its staff to do, small enough to be read from their other courses.
import { groups, min, rollups } from 'd3-array';
import { takesReplies } from '../course/audience.ts';
import type { ClassCalendar } from '../course/calendar.ts';
import type { Course } from '../course/course.ts';
import { discussionsOf, discussionsSetFor } from '../course/discussions.ts';
import type { Discussion } from '../course/discussions.ts';
import { memo } from '../course/memo.ts';
import { indexById, studentsOf } from '../course/people.ts';
import { progressFrom, tallyOf } from '../course/progress.ts';
import type { Progress } from '../course/progress.ts';
import type { Id, Person, Topic } from '../course/record.ts';
import { currentDiscussions, currentUntil, requirementOf } from '../course/requirements.ts';
import { mayViewPerson, sectionLimitOf } from '../course/staff-scope.ts';
import type { SectionLimit } from '../course/staff-scope.ts';
import { topicsById } from '../course/threads.ts';
import { DAY } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { attentionList } from './flags/list.ts';
import type { FlagKind } from './flags/types.ts';
import type { Snapshot } from './score.ts';

/** Longer than results are ever shown in another course. */
const LOOKS_AHEAD = 2 * DAY;

/** Those who have not finished the week's discussions. */
export interface Unfinished {
  /** When other discussions become the week's. Null if none will. */
  until: Time | null;
  /** Null in a week with no discussion, or with nobody to count. */
  count: number | null;
  /** Without a requirement nobody owes anything, and it counts those who have not posted. */
  isRequired: boolean;
  /** Some students are left out, since Kith could not read their posts. */
  isPartlyRead: boolean;
}

export interface FlaggedStudent {
  id: Id;
  flags: { kind: FlagKind }[];
  participation: { lastExchangeAt: Time | null };
}

/** Under one section limit. Follow-ups, opt-outs and the team's queue are applied as it is read. */
export interface Workload {
  /** In order of time. */
  unfinished: Unfinished[];
  /** Those who can still be reached. */
  flagged: FlaggedStudent[];
  /** `until` is when their topic stops taking replies. */
  waiting: { until: Time | null; threadIds: Id[] }[];
  calendar: ClassCalendar;
}

/** One for each section limit that a teacher or TA has. None while the roster is in doubt. */
export function workloadsOf(course: Course, snapshot: Snapshot): (Workload & { staffIds: Id[] })[] {
  if (course.gaps.some(({ source }) => source === 'roster')) return [];
  const teachers = course.people.filter(({ teaches }) => teaches);
  return groups(teachers, ({ teaches }) => String(teaches)).map(([, alike]) => ({
    staffIds: alike.map(({ id }) => id),
    ...workloadUnder(course, snapshot, sectionLimitOf(alike[0])),
  }));
}

function workloadUnder(course: Course, snapshot: Snapshot, limit: SectionLimit): Workload {
  const { order, waitingThreads, calendar } = snapshot.attention;
  const students = studentsOf(course).filter(({ id }) => mayViewPerson(course, limit, id));
  const [inScope, results] = [indexById(students), indexById(snapshot.students)];
  const flaggedIds = order.filter((id) => inScope.has(id));
  const { listedIds, furtherIds } = attentionList(flaggedIds, results, course.settings);
  const waiting = rollups(
    waitingThreads.filter(({ authorId }) => inScope.has(authorId)),
    (threads) => threads.map(({ id }) => id),
    ({ topicId }) => repliesEnd(topicsById(course).get(topicId)!, course.asOf),
  );
  const discussions = limit ? discussionsSetFor(course, students) : discussionsOf(course);
  return {
    unfinished: unfinishedFrom(course, students, discussions, course.asOf),
    flagged: [...listedIds, ...furtherIds].map((id) => {
      const { flags, participation } = results.get(id)!;
      const { lastExchangeAt } = participation;
      return { id, flags: flags.map(({ kind }) => ({ kind })), participation: { lastExchangeAt } };
    }),
    waiting: waiting.map(([until, threadIds]) => ({ until, threadIds })),
    calendar,
  };
}

const repliesEnd = memo((topic: Topic, asOf: Time): Time | null => {
  const closings = topic.audience.rules.flatMap(({ closesAt }) => closesAt ?? []);
  return min(closings.filter((at) => at > asOf && !takesReplies(topic, at))) ?? null;
});

/** A deadline can pass between two analyses, and This week then moves on at once. */
function unfinishedFrom(
  course: Course,
  students: Person[],
  discussions: Discussion[],
  from: Time,
): Unfinished[] {
  if (from > course.asOf + LOOKS_AHEAD) return [];
  const until = currentUntil(course, discussions, from);
  const current = currentDiscussions(course, discussions, from);
  const required = current.filter((discussion) => requirementOf(course, discussion));
  const counted = required.length > 0 ? required : current;
  const records = students.map((student) =>
    counted.flatMap((discussion) => progressIn(course, discussion, student) ?? []),
  );
  const countWho = (test: (progress: Progress) => boolean): number =>
    records.filter((record) => record.some(test)).length;
  const isAnyExpected = countWho(({ exemption }) => exemption === null) > 0;
  return [
    {
      until,
      count: isAnyExpected ? countWho(({ owes }) => owes !== null) : null,
      isRequired: required.length > 0,
      isPartlyRead: countWho(({ exemption }) => exemption === 'unread') > 0,
    },
    ...(until === null ? [] : unfinishedFrom(course, students, discussions, until)),
  ];
}

function progressIn(course: Course, discussion: Discussion, student: Person): Progress | null {
  const tally = tallyOf(course, discussion, student.id);
  return progressFrom(course, discussion, requirementOf(course, discussion), student, tally);
}
