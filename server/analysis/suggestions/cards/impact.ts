import { answeredAt } from '../../../course/answers.ts';
import { weekAt } from '../../../course/calendar.ts';
import type { ClassCalendar } from '../../../course/calendar.ts';
import type { Course } from '../../../course/course.ts';
import { isStudent } from '../../../course/people.ts';
import type { Id, Topic } from '../../../course/record.ts';
import { postsByAuthor, threadsOf } from '../../../course/threads.ts';
import type { Thread } from '../../../course/threads.ts';
import type { Time } from '../../../course/time.ts';
import { ATTRIBUTION_PERIOD } from '../thresholds.ts';
import { cardIdOf } from '../types.ts';
import type { CardView } from '../types.ts';

/** A student's earliest post in each place that a card can lead to. Columns load faster than rows. */
export interface JoinColumns {
  cardIds: Id[];
  times: Time[];
  /** Where it was the first answer to a classmate's waiting post. */
  firstAnswerIds: Id[];
}

export interface CardCounts {
  shown: number;
  opened: number;
  joined: number;
}

export interface Impact {
  cards: CardCounts;
  /** Those with at least one card of each. */
  students: CardCounts;
  /** By the week of the calendar in which each card first showed. */
  weeks: CardCounts[];
  openedAndJoined: number;
  /** Joins that were the first answer that a classmate gave to a student's post. */
  firstAnswers: number;
}

export function joinsOf(course: Course, studentId: Id): JoinColumns {
  const joins: JoinColumns = { cardIds: [], times: [], firstAnswerIds: [] };
  const threads = threadsOf(course);
  const seen = new Set<Thread | Topic>();
  for (const post of postsByAuthor(course).get(studentId) ?? []) {
    const thread = threads.get(post.threadId);
    if (!thread || seen.has(thread)) continue;
    const { id, topic, opening } = thread;
    const isJoin = opening.authorId !== studentId;
    const cardIds = isJoin ? [id] : [];
    if (topic.kind === 'prompt' && !seen.has(topic))
      cardIds.push(cardIdOf({ kind: 'prompt', id: topic.id }));
    seen.add(thread).add(topic);
    const isFirstAnswer =
      isJoin &&
      answeredAt(course, opening) === post.createdAt &&
      isStudent(course, opening.authorId);
    for (const cardId of cardIds) {
      joins.cardIds.push(cardId);
      joins.times.push(post.createdAt);
      if (isFirstAnswer) joins.firstAnswerIds.push(cardId);
    }
  }
  return joins;
}

export function noImpact({ weeks }: ClassCalendar): Impact {
  const none = (): CardCounts => ({ shown: 0, opened: 0, joined: 0 });
  return {
    cards: none(),
    students: none(),
    weeks: weeks.map(none),
    openedAndJoined: 0,
    firstAnswers: 0,
  };
}

/** Adds all of one student's cards to `impact`. */
export function addImpact(
  impact: Impact,
  calendar: ClassCalendar,
  views: CardView[],
  joins: JoinColumns,
): void {
  const reached = new Set<keyof CardCounts>();
  for (const { cardId, shownAt, openedAt } of views) {
    const week = impact.weeks[weekAt(calendar, shownAt)];
    const count = (step: keyof CardCounts): void => {
      impact.cards[step]++;
      if (week) week[step]++;
      reached.add(step);
    };
    count('shown');
    if (openedAt !== undefined) count('opened');
    // A post can come before its card, which may outlast it by one sync.
    const delay = (joins.times[joins.cardIds.indexOf(cardId)] ?? Infinity) - shownAt;
    if (delay < 0 || delay > ATTRIBUTION_PERIOD) continue;
    count('joined');
    if (openedAt !== undefined) impact.openedAndJoined++;
    if (joins.firstAnswerIds.includes(cardId)) impact.firstAnswers++;
  }
  for (const step of reached) impact.students[step]++;
}
