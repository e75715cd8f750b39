import { isAnswered } from '../../../course/answers.ts';
import { accessOncePosted } from '../../../course/audience.ts';
import { isStudent } from '../../../course/people.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { topicsById } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import { DAY, WEEK } from '../../../course/time.ts';
import { isPresent } from './eligibility.ts';
import type { OfferContext } from './eligibility.ts';
import type { Affinity, Suggestion } from '../types.ts';
import { FEWEST_CLASSMATES_COUNTED } from '../thresholds.ts';

// Reasons rest on what the student can see in Canvas and on their own writing, and on nothing else.
// Why the constraints chose a card (a flag, a goal setter, a role model) is never an input here.

/** Its words are the message `reason.KIND` in `locales/`. */
export interface Reason {
  kind:
    | Affinity
    | 'post-first'
    | 'not-posted'
    | 'unanswered'
    | 'staff-answered'
    | 'received'
    | 'given'
    | 'talking'
    | 'written'
    | 'past-day'
    | 'past-week'
    | 'room';
  values?: Record<string, string | number>;
}

export function promptReason({ audience }: Topic): Reason {
  return { kind: audience.postFirst ? 'post-first' : 'not-posted' };
}

export function threadReason(
  context: OfferContext,
  studentId: Id,
  thread: Thread,
  { affinity, tie }: Suggestion,
): Reason {
  if (affinity === 'goal') return { kind: affinity };
  const kind =
    unansweredReason(context, thread) ?? tieReason(context, studentId, thread, tie) ?? affinity;
  return kind ? { kind } : activityReason(context, thread);
}

function unansweredReason(
  { course }: OfferContext,
  { opening, posts }: Thread,
): Reason['kind'] | null {
  if (isAnswered(course, opening)) return null;
  const hasOtherReplies = posts.some(
    ({ authorId, deleted }) => !deleted && authorId !== opening.authorId,
  );
  return hasOtherReplies ? 'staff-answered' : 'unanswered';
}

function tieReason(
  context: OfferContext,
  studentId: Id,
  { opening }: Thread,
  tie: Suggestion['tie'],
): Reason['kind'] | null {
  const { course, now } = context;
  const topic = tie && topicsById(course).get(tie.topicId);
  if (!topic || !isPresent(context, opening.authorId)) return null;
  return accessOncePosted(course, topic, studentId, now) === 'none' ? null : tie.direction;
}

function activityReason(context: OfferContext, { posts }: Thread): Reason {
  const quiet = context.now - (posts.findLast(({ deleted }) => !deleted)?.createdAt ?? 0);
  const classmates = new Set(
    posts
      .map(({ authorId }) => authorId)
      .filter((id) => isPresent(context, id) && isStudent(context.course, id)),
  );
  if (classmates.size >= FEWEST_CLASSMATES_COUNTED) {
    return { kind: quiet <= WEEK ? 'talking' : 'written', values: { count: classmates.size } };
  }
  if (quiet <= DAY) return { kind: 'past-day' };
  return { kind: quiet <= WEEK ? 'past-week' : 'room' };
}
