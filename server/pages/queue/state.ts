import { horizonAfter } from '../../analysis/flags/outcomes.ts';
import type { CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { mayViewPerson, sectionLimitOf } from '../../course/staff-scope.ts';
import { listQueue } from '../../store/entered/queue.ts';
import type { QueueItem } from '../../store/entered/queue.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import type { Staff } from '../scope/staff.ts';

export type QueueSubject = QueueItem['subject'];

/** What stands in the queue today. */
export type TeamQueue = (subject: QueueSubject, subjectId: Id) => QueueItem | undefined;

/** What the partials of `views/queue/` draw for one student, post or group. */
export interface QueueView {
  subject: QueueSubject;
  subjectId: Id;
  /** Says what it is to a screen reader. */
  label: string;
  assignee: { id: Id; name: string; isMe: boolean } | null;
  /** Who can be given it. Empty for someone who teaches alone. */
  team: { id: Id; name: string }[];
  /** Who marked it done, and when. */
  doneByline: string | null;
}

export async function loadQueue(
  { stored, course, overall, now }: Staff,
  { latestFollowUps }: FollowUpState,
): Promise<TeamQueue> {
  const isOver = ({ subject, subjectId, at }: QueueItem): boolean => {
    // Any mark or message since then is what the assignment was for.
    if (subject === 'student') return (latestFollowUps.get(subjectId)?.at ?? 0) >= at;
    return subject === 'group' && now >= horizonAfter(overall.calendar, at);
  };
  const items = new Map<string, QueueItem>();
  for (const item of await listQueue(stored.key)) {
    // What a colleague had is free again once they can no longer see it.
    const isHeld = teamFor(course, item.studentId).some(({ id }) => id === item.assigneeId);
    if (!isOver(item)) items.set(keyOf(item), isHeld ? item : { ...item, assigneeId: null });
  }
  return (subject, subjectId) => items.get(keyOf({ subject, subjectId }));
}

export function keyOf({ subject, subjectId }: Pick<QueueItem, 'subject' | 'subjectId'>): string {
  return `${subject}-${subjectId}`;
}

const teachersOf = memo(({ people }: CourseOutline) => people.filter(({ teaches }) => teaches));

/** The teachers and TAs who may see a student. */
export function teamFor(course: CourseOutline, studentId: Id | null): Person[] {
  return teachersOf(course).filter((person) =>
    mayViewPerson(course, sectionLimitOf(person), studentId),
  );
}

export function queueView(
  { course, session, dates }: Staff,
  queue: TeamQueue,
  {
    studentId,
    ...about
  }: Pick<QueueItem, 'subject' | 'subjectId' | 'studentId'> & { label: string },
): QueueView {
  const item = queue(about.subject, about.subjectId);
  const team = teamFor(course, studentId);
  const assignee = team.find(({ id }) => id === item?.assigneeId);
  const nameOf = (id: Id): string =>
    id === session.userId ? 'you' : (peopleById(course).get(id)?.name ?? 'a colleague');
  return {
    ...about,
    assignee: assignee ? { ...assignee, isMe: assignee.id === session.userId } : null,
    team: team.length > 1 && !session.readOnly ? team : [],
    doneByline: item?.done ? `By ${nameOf(item.staffId)} on ${dates.day(item.at)}` : null,
  };
}
