import { least } from 'd3-array';
import { isAnswered } from '../../../course/answers.ts';
import { accessOncePosted } from '../../../course/audience.ts';
import { isStudent, peopleById } from '../../../course/people.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { topicsById } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import { DAY, WEEK } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import { questionOf } from '../../text/questions.ts';
import { isPresent } from './eligibility.ts';
import type { OfferContext } from './eligibility.ts';
import { subjectIn } from './subjects.ts';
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
    | 'open-question'
    | 'unanswered'
    | 'staff-answered'
    | 'received'
    | 'given'
    | 'unmet'
    | 'question-about'
    | 'about'
    | 'by-staff'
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

/** The most telling reason that is true of the thread, of those that the page has used least. */
export function threadReason(
  context: OfferContext,
  studentId: Id,
  thread: Thread,
  suggestion: Suggestion,
  earlier: Reason[],
): Reason {
  const { course } = context;
  const { affinity, unmet, tie } = suggestion;
  const { topic, opening } = thread;
  const subject = subjectIn(thread, suggestion.subject);
  const question = questionOf(topic, opening);
  const isAsked = subject !== null && !!question?.includes(subject);
  const isByClassmate = isPresent(context, opening.authorId) && isStudent(course, opening.authorId);
  const plain = (kind: Reason['kind'] | null | false | undefined): Reason | null =>
    kind ? { kind } : null;
  const about = (kind: Reason['kind'] | false): Reason | null =>
    kind && subject !== null ? { kind, values: { subject } } : null;

  const reasons = [
    plain(affinity === 'goal' && 'goal'),
    plain(unansweredReason(context, thread, question !== null)),
    about(affinity === 'writing' && 'writing'),
    plain(tieReason(context, studentId, thread, tie)),
    about(isAsked && 'question-about'),
    companyReason(context, thread),
    plain(unmet && isByClassmate && 'unmet'),
    about(!isAsked && 'about'),
    plain(peopleById(course).get(opening.authorId ?? '')?.role === 'staff' && 'by-staff'),
  ].filter((reason) => reason !== null);
  // 'unmet' is true of most cards, so it is the last to be repeated.
  const uses = ({ kind }: Reason): number =>
    earlier.filter((used) => used.kind === kind).length * (kind === 'unmet' ? 2 : 1);
  return least(reasons, uses) ?? activityReason(context, thread);
}

function unansweredReason(
  { course }: OfferContext,
  { opening, posts }: Thread,
  asksQuestion: boolean,
): Reason['kind'] | null {
  if (isAnswered(course, opening)) return null;
  if (posts.some(({ authorId, deleted }) => !deleted && authorId !== opening.authorId))
    return 'staff-answered';
  return asksQuestion ? 'open-question' : 'unanswered';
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

function quietFor({ now }: OfferContext, { posts }: Thread): Time {
  return now - (posts.findLast(({ deleted }) => !deleted)?.createdAt ?? 0);
}

function companyReason(context: OfferContext, thread: Thread): Reason | null {
  const { size: count } = new Set(
    thread.posts
      .map(({ authorId, deleted }) => (deleted ? null : authorId))
      .filter((id) => isPresent(context, id) && isStudent(context.course, id)),
  );
  if (count < FEWEST_CLASSMATES_COUNTED) return null;
  return { kind: quietFor(context, thread) <= WEEK ? 'talking' : 'written', values: { count } };
}

function activityReason(context: OfferContext, thread: Thread): Reason {
  const quiet = quietFor(context, thread);
  if (quiet <= DAY) return { kind: 'past-day' };
  return { kind: quiet <= WEEK ? 'past-week' : 'room' };
}
