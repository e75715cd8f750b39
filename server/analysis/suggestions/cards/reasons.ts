import { accessTo } from '../../../course/audience.ts';
import { exchangesByStudent } from '../../../course/exchanges.ts';
import { isStudent, peopleById } from '../../../course/people.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { postsById, topicsById } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import { DAY, WEEK } from '../../../course/time.ts';
import { isPresent } from './eligibility.ts';
import type { OfferContext } from './eligibility.ts';
import type { Affinity } from '../types.ts';

// Reasons rest on what the student can see in Canvas and on their own writing, and on nothing else.
// Why the constraints chose a card (a flag, a goal setter, a role model) is never an input here.

export interface Reason {
  kind: 'prompt' | 'unanswered' | 'tie' | 'interest' | 'activity';
  text: string;
}

const AFFINITY_REASONS: Record<Affinity, string> = {
  goal: 'Close to your goal',
  writing: 'Close to what you have been writing about',
  trail: 'Classmates from your threads came here next',
};
const LIVELY_CROWD = 3;

export function promptReason({ audience }: Topic): Reason {
  const text = audience.postFirst
    ? 'Post first, then see what classmates wrote'
    : 'You have not posted here yet';
  return { kind: 'prompt', text };
}

export function threadReason(
  given: OfferContext,
  studentId: Id,
  thread: Thread,
  affinity: Affinity | undefined,
): Reason {
  if (affinity === 'goal') return { kind: 'interest', text: AFFINITY_REASONS.goal };
  const unanswered = unansweredReason(given, thread);
  if (unanswered) return { kind: 'unanswered', text: unanswered };
  const tie = tieReason(given, studentId, thread);
  if (tie) return { kind: 'tie', text: tie };
  if (affinity) return { kind: 'interest', text: AFFINITY_REASONS[affinity] };
  return { kind: 'activity', text: activityReason(given, thread) };
}

function unansweredReason({ course }: OfferContext, { opening, posts }: Thread): string | null {
  const answers = posts.filter(
    (post) => post !== opening && (post.authorId === null || post.authorId !== opening.authorId),
  );
  if (answers.length === 0) return 'Nobody has answered this yet';
  const allByStaff = answers.every(
    ({ authorId }) => peopleById(course).get(authorId ?? '')?.role === 'staff',
  );
  return allByStaff ? 'No classmate has answered this yet' : null;
}

function tieReason(given: OfferContext, studentId: Id, { opening }: Thread): string | null {
  const { authorId } = opening;
  if (!isPresent(given, authorId)) return null;
  const { course, now } = given;
  const exchanges = exchangesByStudent(course).get(studentId) ?? [];
  // A reply in a discussion that Canvas now hides from the student must not be hinted at.
  const isReadable = (postId: Id | null): boolean => {
    const topic = topicsById(course).get(postsById(course).get(postId ?? '')?.topicId ?? '');
    return !!topic && ['read', 'reply'].includes(accessTo(course, topic, studentId, now));
  };
  const hasReply = (side: 'fromId' | 'toId'): boolean =>
    exchanges.some(
      (one) => one[side] === authorId && one.kind === 'reply' && isReadable(one.postId),
    );
  if (hasReply('fromId')) return 'Started by a classmate who has answered you';
  return hasReply('toId') ? 'Started by a classmate you have answered' : null;
}

function activityReason(given: OfferContext, { posts }: Thread): string {
  const quiet = given.now - (posts.findLast(({ deleted }) => !deleted)?.createdAt ?? 0);
  const classmates = new Set(
    posts
      .map(({ authorId }) => authorId)
      .filter((id) => isPresent(given, id) && isStudent(given.course, id)),
  );
  if (classmates.size >= LIVELY_CROWD) {
    return `${classmates.size} classmates ${quiet <= WEEK ? 'are talking' : 'have written'} here`;
  }
  if (quiet <= DAY) return 'Someone wrote here in the past day';
  return quiet <= WEEK ? 'Someone wrote here in the past week' : 'There is room for your view';
}
