import { accessTo } from '../../../course/audience.ts';
import type { Course } from '../../../course/course.ts';
import { exchangesByStudent } from '../../../course/exchanges.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { postsById, threadsOf, topicsById } from '../../../course/threads.ts';
import type { Affinity, Suggestion } from '../types.ts';
import { dueDateFor } from './prompts.ts';

export function promptSuggestion(course: Course, studentId: Id, topic: Topic): Suggestion {
  return { target: { kind: 'prompt', id: topic.id }, ...comingDueDate(course, studentId, topic) };
}

export function threadSuggestion(
  course: Course,
  studentId: Id,
  id: Id,
  affinity?: Affinity,
): Suggestion {
  const { topic, opening } = threadsOf(course).get(id)!;
  const tie = opening.authorId !== null && tieBetween(course, studentId, opening.authorId);
  return {
    target: { kind: 'thread', id },
    ...(affinity && { affinity }),
    ...(tie && { tie }),
    ...comingDueDate(course, studentId, topic),
  };
}

function comingDueDate(course: Course, studentId: Id, topic: Topic): Pick<Suggestion, 'dueAt'> {
  const dueAt = dueDateFor(course, topic, studentId);
  return dueAt !== null && dueAt > course.asOf ? { dueAt } : {};
}

/** The latest reply from the opener, else to them. One that Canvas hides must not be hinted at. */
function tieBetween(course: Course, studentId: Id, openerId: Id): Suggestion['tie'] {
  let tie: Suggestion['tie'];
  for (const { kind, fromId, toId, postId } of exchangesByStudent(course).get(studentId) ?? []) {
    if ((fromId !== openerId && toId !== openerId) || kind !== 'reply') continue;
    const topic = topicsById(course).get(postsById(course).get(postId ?? '')?.topicId ?? '');
    if (!topic || !['read', 'reply'].includes(accessTo(course, topic, studentId, course.asOf)))
      continue;
    if (fromId === openerId) tie = { direction: 'received', topicId: topic.id };
    else if (tie?.direction !== 'received') tie = { direction: 'given', topicId: topic.id };
  }
  return tie;
}
