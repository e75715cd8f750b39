import { accessTo } from '../../../course/audience.ts';
import type { Course } from '../../../course/course.ts';
import { exchangesByStudent } from '../../../course/exchanges.ts';
import { isStudent } from '../../../course/people.ts';
import { linkedPost } from '../../../course/post-links.ts';
import { ownDeadlines } from '../../../course/progress.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { threadsOf, topicsById } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';
import type { Suggestion } from '../types.ts';

export function promptSuggestion(course: Course, studentId: Id, topic: Topic): Suggestion {
  const { firstPostDueAt } = ownDeadlines(course, topic, studentId);
  return { target: { kind: 'prompt', id: topic.id }, ...ifAhead(course, firstPostDueAt) };
}

export function threadSuggestion(
  course: Course,
  studentId: Id,
  id: Id,
  { affinity, subject }: Pick<Suggestion, 'affinity' | 'subject'> = {},
): Suggestion {
  const { topic, opening } = threadsOf(course).get(id)!;
  const suggestion: Suggestion = { target: { kind: 'thread', id } };
  if (isStudent(course, opening.authorId))
    Object.assign(suggestion, acquaintance(course, studentId, opening.authorId));
  if (affinity) suggestion.affinity = affinity;
  if (subject) suggestion.subject = subject;
  const { repliesDueAt } = ownDeadlines(course, topic, studentId);
  return Object.assign(suggestion, ifAhead(course, repliesDueAt));
}

/** A kept suggestion, with the ties and the due date that hold now. */
export function upToDate(course: Course, studentId: Id, earlier: Suggestion): Suggestion {
  const { kind, id } = earlier.target;
  return kind === 'thread'
    ? threadSuggestion(course, studentId, id, earlier)
    : promptSuggestion(course, studentId, topicsById(course).get(id)!);
}

function ifAhead(course: Course, dueAt: Time | null): Pick<Suggestion, 'dueAt'> {
  return dueAt !== null && dueAt > course.asOf ? { dueAt } : {};
}

/** The latest reply from the opener, else to them. One that Canvas hides must not be hinted at. */
function acquaintance(
  course: Course,
  studentId: Id,
  openerId: Id,
): Pick<Suggestion, 'tie' | 'unmet'> {
  const exchanges = (exchangesByStudent(course).get(studentId) ?? []).filter(
    ({ fromId, toId }) => fromId === openerId || toId === openerId,
  );
  if (exchanges.length === 0) return { unmet: true };
  let tie: Suggestion['tie'];
  for (const { kind, fromId, postId } of exchanges) {
    if (kind !== 'reply') continue;
    const topic = topicsById(course).get(linkedPost(course, postId ?? '')?.post.topicId ?? '');
    if (!topic || !['read', 'reply'].includes(accessTo(course, topic, studentId, course.asOf)))
      continue;
    if (fromId === openerId) tie = { direction: 'received', topicId: topic.id };
    else if (tie?.direction !== 'received') tie = { direction: 'given', topicId: topic.id };
  }
  return tie ? { tie } : {};
}
