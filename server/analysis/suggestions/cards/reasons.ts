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

export interface Reason {
  kind: 'prompt' | 'unanswered' | 'tie' | 'interest' | 'activity';
  text: string;
}

const AFFINITY_REASONS: Record<Affinity, string> = {
  goal: 'Close to your goal',
  writing: 'Close to what you have been writing about',
  joinedNext: 'Classmates from your threads came here next',
};
const TIE_REASONS = {
  received: 'Started by a classmate who has answered you',
  given: 'Started by a classmate you have answered',
};

export function promptReason({ audience }: Topic): Reason {
  const text = audience.postFirst
    ? 'Post first, then see what classmates wrote'
    : 'You have not posted here yet';
  return { kind: 'prompt', text };
}

export function threadReason(
  context: OfferContext,
  studentId: Id,
  thread: Thread,
  { affinity, tie }: Suggestion,
): Reason {
  if (affinity === 'goal') return { kind: 'interest', text: AFFINITY_REASONS.goal };
  const unanswered = unansweredReason(context, thread);
  if (unanswered) return { kind: 'unanswered', text: unanswered };
  const byTie = tieReason(context, studentId, thread, tie);
  if (byTie) return { kind: 'tie', text: byTie };
  if (affinity) return { kind: 'interest', text: AFFINITY_REASONS[affinity] };
  return { kind: 'activity', text: activityReason(context, thread) };
}

function unansweredReason({ course }: OfferContext, { opening, posts }: Thread): string | null {
  if (isAnswered(course, opening)) return null;
  const hasOtherReplies = posts.some(
    ({ authorId, deleted }) => !deleted && authorId !== opening.authorId,
  );
  return hasOtherReplies ? 'No classmate has answered this yet' : 'Nobody has answered this yet';
}

function tieReason(
  context: OfferContext,
  studentId: Id,
  { opening }: Thread,
  tie: Suggestion['tie'],
): string | null {
  const { course, now } = context;
  const topic = tie && topicsById(course).get(tie.topicId);
  if (!topic || !isPresent(context, opening.authorId)) return null;
  return accessOncePosted(course, topic, studentId, now) === 'none'
    ? null
    : TIE_REASONS[tie.direction];
}

function activityReason(context: OfferContext, { posts }: Thread): string {
  const quiet = context.now - (posts.findLast(({ deleted }) => !deleted)?.createdAt ?? 0);
  const classmates = new Set(
    posts
      .map(({ authorId }) => authorId)
      .filter((id) => isPresent(context, id) && isStudent(context.course, id)),
  );
  if (classmates.size >= FEWEST_CLASSMATES_COUNTED) {
    return `${classmates.size} classmates ${quiet <= WEEK ? 'are talking' : 'have written'} here`;
  }
  if (quiet <= DAY) return 'Someone wrote here in the past day';
  return quiet <= WEEK ? 'Someone wrote here in the past week' : 'There is room for your view';
}
