import { accessOncePosted, accessTo, takesThreadedReplies } from '../../../course/audience.ts';
import type { Access } from '../../../course/audience.ts';
import type { Course, CoursePart } from '../../../course/course.ts';
import { isEnrolled, peopleById } from '../../../course/people.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { isListed, postsByAuthor } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';

/** What may be offered depends on these as they are when asked: pages pass newer ones. */
export interface OfferContext {
  course: CoursePart;
  now: Time;
  excludedTopicIds: readonly Id[];
  optedOutIds: ReadonlySet<Id>;
}

export function offerContextOf(course: Course): OfferContext {
  const { asOf: now, settings, optedOutIds } = course;
  const { excludedTopicIds } = settings;
  return { course, now, excludedTopicIds, optedOutIds: new Set(optedOutIds) };
}

/** Canvas's verdict, except that an excluded topic is never offered. */
export function offerAccess(context: OfferContext, topic: Topic, studentId: Id): Access {
  if (isListed(topic, context.excludedTopicIds)) return 'none';
  return accessTo(context.course, topic, studentId, context.now);
}

/** For what the analysis has offered. It saw to post-first, from the same reading of Canvas. */
export function isStillOpen(context: OfferContext, topic: Topic, studentId: Id): boolean {
  if (isListed(topic, context.excludedTopicIds)) return false;
  return accessOncePosted(context.course, topic, studentId, context.now) === 'reply';
}

/** Whether a card may name this person and count them as present. */
export function isPresent({ course, optedOutIds }: OfferContext, id: Id | null): id is Id {
  const person = peopleById(course).get(id ?? '');
  return !!person && isEnrolled(person) && !optedOutIds.has(person.id);
}

/** Whether a thread may be offered to anyone. One whose only writers have left is a dead end. */
export function isOfferable(context: OfferContext, { topic, opening, posts }: Thread): boolean {
  if (!takesThreadedReplies(topic)) return false;
  if (opening.deleted || context.optedOutIds.has(opening.authorId ?? '')) return false;
  return opening.authorId === null || posts.some(({ authorId }) => isPresent(context, authorId));
}

export function hasPostedIn(course: CoursePart, topic: Topic, studentId: Id): boolean {
  return !!postsByAuthor(course)
    .get(studentId)
    ?.some((post) => post.topicId === topic.id);
}
