import { isAssigned } from '../../course/audience.ts';
import type { Course } from '../../course/course.ts';
import { isUnread } from '../../course/discussions.ts';
import { dutyOf } from '../../course/duties.ts';
import { groupIdsOf } from '../../course/groups.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import type { Person, Topic } from '../../course/record.ts';
import { postsByAuthor, postsByTopic } from '../../course/threads.ts';
import { DAY } from '../../course/time.ts';
import { cyclesOf } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import { promptsByCycle } from './prompts.ts';
import type { WeeklyPrompt } from './prompts.ts';
import { LATEST_JOIN } from './thresholds.ts';
import type { Timeline } from './timelines.ts';

/** The cycles since a student last took part in which they had something to post, and did not. */
export function missedCycles(course: Course, { student, wrote }: Timeline): Turnout[] {
  const lastAt = wrote.at(-1)?.at ?? -Infinity;
  const joinedAt = student.enrolments.at(-1)!.from;
  const since = cyclesOf(course).filter(
    ({ from }) => from > lastAt && joinedAt <= from + LATEST_JOIN,
  );
  const statuses = since.map((cycle) => statusIn(course, cycle, student));
  const afterDone = statuses.lastIndexOf('done') + 1;
  const missed = since.filter((_, i) => i >= afterDone && statuses[i] === 'missed');
  const forgiven = missed.findLast((cycle) => mayHaveUnseenExcuse(course, cycle, student));
  return missed.filter((cycle) => cycle !== forgiven);
}

/** Extensions and excusals come with submissions. Without those, any graded miss may have one. */
function mayHaveUnseenExcuse(course: Course, cycle: Turnout, student: Person): boolean {
  return (
    course.gaps.some(({ source }) => source === 'submissions') &&
    promptsByCycle(course)
      .get(cycle)!
      .flatMap((prompt) => topicsFor(course, prompt, student))
      .some(({ assignmentId }) => assignmentId !== null)
  );
}

/** For a student who wrote nothing during the cycle. They may have done its work ahead of time. */
function statusIn(course: Course, cycle: Turnout, student: Person): 'done' | 'missed' | 'exempt' {
  const prompts = promptsByCycle(course).get(cycle)!;
  if (!prompts.some(({ dated }) => dated) && mayHaveWrittenUnseen(course, cycle, student))
    return 'exempt';
  if (prompts.length === 0) return 'missed';
  const owed = prompts.flatMap((prompt) =>
    topicsFor(course, prompt, student)
      .filter((topic) => owes(course, topic, student, cycle) && !isSilentGroupTopic(course, topic))
      .map((topic) => !prompt.standing && hasDone(course, topic, student)),
  );
  if (owed.length === 0) return 'exempt';
  return owed.every(Boolean) ? 'done' : 'missed';
}

/** Assigned to them, readable by Kith, not excused, and past their own due date if it has one. */
export function owes(course: Course, topic: Topic, student: Person, cycle: Turnout): boolean {
  const duty = dutyOf(course, topic, student.id);
  // No date of their own, where the class has one, is an extension without end.
  const undated = topic.dueAt === null ? -Infinity : Infinity;
  const dueAt = (duty ?? topic).dueAt ?? undated;
  return (
    dueAt <= course.asOf &&
    !duty?.excused &&
    !unreadTopicsOf(course).has(topic) &&
    isAssigned(course, topic, student, cycle.to - DAY)
  );
}

export function isSilentGroupTopic(course: Course, topic: Topic): boolean {
  const posts = postsByTopic(course).get(topic.id) ?? [];
  return (
    !!topic.group && !posts.some(({ authorId }) => authorId === null || isStudent(course, authorId))
  );
}

/** The anonymous topics, and those that could not be read. */
export const unreadTopicsOf = memo(
  (course: Course): Set<Topic> => new Set(course.topics.filter((topic) => isUnread(course, topic))),
);

function mayHaveWrittenUnseen(course: Course, cycle: Turnout, student: Person): boolean {
  if (
    course.gaps.some(
      ({ source, topicId }) => source === 'groups' || (source === 'topic' && topicId === null),
    )
  )
    return true;
  return [...unreadTopicsOf(course)].some((topic) => {
    const opensAt = Math.max(topic.createdAt, topic.audience.rules[0]?.opensAt ?? -Infinity);
    const belongs = [opensAt + DAY, topic.dueAt ?? NaN].some(
      (at) => cycle.from < at && at <= cycle.to,
    );
    return belongs && isAssigned(course, topic, student, cycle.to);
  });
}

function hasDone(course: Course, topic: Topic, student: Person): boolean {
  const posts = postsByAuthor(course).get(student.id) ?? [];
  const submittedAt = dutyOf(course, topic, student.id)?.submittedAt ?? null;
  return submittedAt !== null || posts.some(({ topicId }) => topicId === topic.id);
}

function topicsFor(course: Course, { topicsByGroup }: WeeklyPrompt, student: Person): Topic[] {
  return groupIdsOf(course, student.id).flatMap((id) => topicsByGroup.get(id) ?? []);
}
