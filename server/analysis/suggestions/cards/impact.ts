import { answeredAt } from '../../../course/answers.ts';
import { weekAt } from '../../../course/calendar.ts';
import type { ClassCalendar } from '../../../course/calendar.ts';
import type { Course } from '../../../course/course.ts';
import { isStudent } from '../../../course/people.ts';
import type { Id } from '../../../course/record.ts';
import { postsByAuthor, threadsOf } from '../../../course/threads.ts';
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
  const times = new Map<Id, Time>();
  const firstAnswerIds: Id[] = [];
  for (const { threadId, createdAt } of postsByAuthor(course).get(studentId) ?? []) {
    const thread = threadsOf(course).get(threadId);
    if (!thread) continue;
    const { topic, opening } = thread;
    const isFirstAnswer =
      answeredAt(course, opening) === createdAt && isStudent(course, opening.authorId);
    const promptId = topic.kind === 'prompt' && cardIdOf({ kind: 'prompt', id: topic.id });
    for (const cardId of [opening.authorId !== studentId && threadId, promptId]) {
      if (cardId === false || times.has(cardId)) continue;
      times.set(cardId, createdAt);
      if (isFirstAnswer) firstAnswerIds.push(cardId);
    }
  }
  return { cardIds: [...times.keys()], times: [...times.values()], firstAnswerIds };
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
