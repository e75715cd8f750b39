// One student against one requirement, by their own dates.
import { group, min } from 'd3-array';
import { DateTime } from 'luxon';
import { contributionsTo } from './contributions.ts';
import type { CourseOutline, CoursePart } from './course.ts';
import { discussionOf, discussionsOf, isUnread, topicFor } from './discussions.ts';
import type { Discussion } from './discussions.ts';
import { dutyOf } from './duties.ts';
import { memo } from './memo.ts';
import { peopleById } from './people.ts';
import type { Deadlines, Duty, Gap, Id, Person, Topic } from './record.ts';
import { currentDiscussions, requirementOf } from './requirements.ts';
import type { Requirement } from './requirements.ts';
import { SHORTEST_NOTICE } from './thresholds.ts';
import { DAY, MINUTE } from './time.ts';
import type { Time } from './time.ts';

/** What a student has done in a discussion, and their dates in Canvas. No rule bears on it. */
export interface Tally {
  firstPostAt: Time | null;
  replyTimes: Time[];
  /** That of the replies, where it has checkpoints. */
  dueAt: Time | null;
  /** Null without checkpoints. */
  firstPostDueAt: Time | null;
  excused: boolean;
  /** False where they may have an extension or excusal that Kith could not read. */
  hasOwnDates: boolean;
}

export interface RequirementStep {
  /** The student's own. */
  dueAt: Time | null;
  doneAt: Time | null;
  state: 'on-time' | 'late' | 'due' | 'missed';
}

export const OWED = ['first-post', 'replies'] as const;
export type Owed = (typeof OWED)[number];

export interface Progress {
  discussion: Discussion;
  /** Their own copy. */
  topic: Topic;
  firstPost: RequirementStep;
  replies: RequirementStep & { count: number; required: number };
  /** Why they are not held to it. Null once they have done it all. */
  exemption: 'excused' | 'joined-late' | 'unread' | null;
  /** What comes next. Null when they are exempt. */
  owes: Owed | null;
  /** That of the step which is furthest behind. */
  status: RequirementStep['state'] | 'exempt';
}

const BEHIND = { 'on-time': 0, late: 1, due: 2, missed: 3 };
/** "By 11:59" takes in the whole of that minute. */
const GRACE = MINUTE;

export function tallyOf(course: CoursePart, discussion: Discussion, studentId: Id): Tally {
  const { root } = discussion;
  const own = contributionsTo(course, discussion).get(studentId);
  const duty = dutyOf(course, root, studentId);
  const { dueAt, firstPostDueAt } = canvasDatesOf(root, duty);
  return {
    firstPostAt: own?.firstPosts[0]?.createdAt ?? null,
    replyTimes: own?.replies.map(({ createdAt }) => createdAt) ?? [],
    dueAt,
    firstPostDueAt,
    excused: duty?.excused ?? false,
    hasOwnDates:
      root.assignmentId === null ||
      (!lacksSubmissions(course.gaps) && !!(root.checkpoints ? duty?.checkpoints : duty)),
  };
}

/** Any duties are then from an earlier reading, and an extension may have come since. */
const lacksSubmissions = memo((gaps: Gap[]) => gaps.some(({ source }) => source === 'submissions'));

type CanvasDates = Pick<Tally, 'dueAt' | 'firstPostDueAt'>;

function canvasDatesOf(root: Topic, duty: Duty | undefined): CanvasDates {
  if (!root.checkpoints) return { dueAt: (duty ?? root).dueAt, firstPostDueAt: null };
  const { firstPostDueAt, repliesDueAt } = duty?.checkpoints ?? root.checkpoints;
  return { dueAt: repliesDueAt, firstPostDueAt };
}

/** Null if it has no requirement, or is not set for them. `course` holds their threads and duties. */
export function progressOf(
  course: CoursePart,
  discussion: Discussion,
  studentId: Id,
): Progress | null {
  const requirement = requirementOf(course, discussion);
  const student = peopleById(course).get(studentId);
  if (!requirement || !student) return null;
  return progressFrom(
    course,
    discussion,
    requirement,
    student,
    tallyOf(course, discussion, studentId),
  );
}

/** By when a student should post and reply in a topic: as its requirement asks, or else Canvas. */
export function ownDeadlines(course: CoursePart, topic: Topic, studentId: Id): Deadlines {
  const duty = dutyOf(course, topic, studentId);
  if (duty?.excused) return UNDATED;
  const discussion = discussionOf(course, topic.id);
  const requirement = discussion && requirementOf(course, discussion);
  const { firstPostDueAt, repliesDueAt } = requirement
    ? deadlinesFor(course, discussion, requirement, canvasDatesOf(discussion.root, duty))
    : UNDATED;
  const endAt = repliesDueAt ?? firstPostDueAt ?? (duty ?? topic).dueAt;
  return { firstPostDueAt: firstPostDueAt ?? endAt, repliesDueAt: endAt };
}

/** Of a student's progress on some discussions, that on the week's, by their own dates. */
export function currentAmong(course: CourseOutline, all: Progress[], now: Time): Progress[] {
  const record = new Map(all.map((each) => [each.discussion, each]));
  const endOf = (discussion: Discussion): Time | null => {
    const { firstPost, replies } = record.get(discussion)!;
    return replies.dueAt ?? firstPost.dueAt;
  };
  return currentDiscussions(course, [...record.keys()], now, endOf).map((one) => record.get(one)!);
}

/** When someone can next become overdue. */
export function nextDeadline(course: CoursePart): Time | null {
  const duties = group(course.duties, (duty): Id | null => duty.assignmentId);
  const dates = new Set<Time | null>();
  for (const discussion of discussionsOf(course)) {
    const { root } = discussion;
    const requirement = requirementOf(course, discussion);
    if (!requirement) continue;
    for (const duty of [undefined, ...(duties.get(root.assignmentId) ?? [])]) {
      const own = deadlinesFor(course, discussion, requirement, canvasDatesOf(root, duty));
      dates.add(own.firstPostDueAt).add(own.repliesDueAt);
    }
  }
  const overdueTimes = [...dates].flatMap((at) => (at === null ? [] : at + GRACE));
  return min(overdueTimes.filter((at) => at > course.asOf)) ?? null;
}

/** Null if the discussion is not set for them. With no requirement, it says only who has posted. */
export function progressFrom(
  course: CourseOutline,
  discussion: Discussion,
  requirement: Requirement | null,
  student: Person,
  tally: Tally,
): Progress | null {
  const topic = topicFor(course, discussion, student);
  if (!topic) return null;
  const [required, count] = [requirement?.replies ?? 0, tally.replyTimes.length];
  const own = requirement ? deadlinesFor(course, discussion, requirement, tally) : UNDATED;
  const repliesDueAt = required > 0 ? own.repliesDueAt : null;
  // Who joined just before the first post was due has until the end.
  const firstPostDueAt = isTooSoon(student, own.firstPostDueAt)
    ? (repliesDueAt ?? own.firstPostDueAt)
    : own.firstPostDueAt;

  let exemption: Progress['exemption'] = null;
  if (isUnread(course, topic)) exemption = 'unread';
  if (isTooSoon(student, requirement ? firstPostDueAt : tally.dueAt)) exemption = 'joined-late';
  if (tally.excused) exemption = 'excused';
  const heldAt = exemption === null && tally.hasOwnDates ? course.asOf : null;
  const firstPost = stepOf(firstPostDueAt, tally.firstPostAt, heldAt);
  const { dueAt, doneAt, state } =
    required === 0
      ? NOTHING_ASKED
      : stepOf(repliesDueAt, tally.replyTimes[required - 1] ?? null, heldAt);

  const undone = firstPost.doneAt === null ? 'first-post' : count < required ? 'replies' : null;
  if (undone === null) exemption = null;
  const furthestBehind = BEHIND[state] > BEHIND[firstPost.state] ? state : firstPost.state;
  return {
    discussion,
    topic,
    firstPost,
    replies: { dueAt, doneAt, state, count, required },
    exemption,
    owes: exemption ? null : undone,
    status: exemption ? 'exempt' : furthestBehind,
  };
}

function isTooSoon({ enrolments }: Person, dueAt: Time | null): boolean {
  return dueAt !== null && dueAt < enrolments.at(-1)!.from + SHORTEST_NOTICE;
}

/** `heldAt` is the as-of time, or null for a student who is not held to the date. */
function stepOf(dueAt: Time | null, doneAt: Time | null, heldAt: Time | null): RequirementStep {
  const isOver = heldAt !== null && dueAt !== null && (doneAt ?? heldAt) >= dueAt + GRACE;
  if (doneAt === null) return { dueAt, doneAt, state: isOver ? 'missed' : 'due' };
  return { dueAt, doneAt, state: isOver ? 'late' : 'on-time' };
}

const UNDATED: Deadlines = { firstPostDueAt: null, repliesDueAt: null };
const NOTHING_ASKED: RequirementStep = { dueAt: null, doneAt: null, state: 'on-time' };

function deadlinesFor(
  { calendar }: CourseOutline,
  { root }: Discussion,
  requirement: Requirement,
  { dueAt, firstPostDueAt }: CanvasDates,
): Deadlines {
  if (requirement.source === 'checkpoints') return { firstPostDueAt, repliesDueAt: dueAt };
  if (dueAt === root.dueAt) return requirement;
  // No date of their own, where the class has one, is an extension without end.
  return dueAt === null ? UNDATED : moved(requirement, root.dueAt, dueAt, calendar.timeZone);
}

/** Canvas has one date for each student. Both deadlines move by as many days as it has. */
const moved = memo(
  (deadlines: Deadlines, classDueAt: Time | null, ownDueAt: Time, zone: string): Deadlines => {
    const move = (at: Time | null): Time | null => {
      if (at === classDueAt) return ownDueAt;
      if (at === null) return null;
      if (classDueAt === null) return Math.max(at, ownDueAt);
      const days = Math.round((ownDueAt - classDueAt) / DAY);
      return DateTime.fromMillis(at, { zone }).plus({ days }).toMillis();
    };
    return {
      firstPostDueAt: move(deadlines.firstPostDueAt),
      repliesDueAt: move(deadlines.repliesDueAt),
    };
  },
);
