import type { Course } from '../../../course/course.ts';
import { isStudent } from '../../../course/people.ts';
import type { Id, Post } from '../../../course/record.ts';
import { postsByAuthor, threadsOf } from '../../../course/threads.ts';
import { WEEK } from '../../../course/time.ts';
import type { Time } from '../../../course/time.ts';
import { weekIndexAt, weeksOf } from '../../../course/weeks.ts';
import { cardIdOf } from '../types.ts';
import type { CardView } from '../types.ts';

/** A post later than this after a card first showed is not put down to the card. */
const WINDOW: Time = WEEK;

export interface CardCounts {
  shown: number;
  opened: number;
  joined: number;
}

export interface Impact {
  cards: CardCounts;
  /** Those with at least one card of each. */
  students: CardCounts;
  /** By the week of `weeksOf` in which each card first showed. */
  weeks: CardCounts[];
  openedAndJoined: number;
  /** Joins that were the first answer that a classmate gave to a student's post. */
  firstAnswers: number;
}

export function measureImpact(course: Course, views: CardView[]): Impact {
  const tally = (): CardCounts => ({ shown: 0, opened: 0, joined: 0 });
  const [cards, weeks] = [tally(), weeksOf(course).map(tally)];
  const students = { shown: new Set<Id>(), opened: new Set<Id>(), joined: new Set<Id>() };
  let [openedAndJoined, firstAnswers] = [0, 0];
  for (const view of views) {
    const join = joinAfter(course, view);
    const opened = view.openedAt !== undefined;
    const week = weeks[weekIndexAt(course, view.shownAt)];
    const count = (step: keyof CardCounts): void => {
      cards[step]++;
      if (week) week[step]++;
      students[step].add(view.studentId);
    };
    count('shown');
    if (opened) count('opened');
    if (!join) continue;
    count('joined');
    openedAndJoined += Number(opened);
    firstAnswers += Number(isFirstAnswer(course, join));
  }
  const { shown, opened, joined } = students;
  const reached = { shown: shown.size, opened: opened.size, joined: joined.size };
  return { cards, students: reached, weeks, openedAndJoined, firstAnswers };
}

/** Their first post there, unless it came before the card: a card can outlast a post by one sync. */
function joinAfter(course: Course, { studentId, cardId, shownAt }: CardView): Post | null {
  const first = postsByAuthor(course)
    .get(studentId)
    ?.find(
      ({ threadId, topicId }) =>
        threadId === cardId || cardIdOf({ kind: 'prompt', id: topicId }) === cardId,
    );
  return first && first.createdAt >= shownAt && first.createdAt - shownAt <= WINDOW ? first : null;
}

function isFirstAnswer(course: Course, post: Post): boolean {
  const thread = threadsOf(course).get(post.threadId);
  if (!thread || !isStudent(course, thread.opening.authorId)) return false;
  const first = thread.posts.find(
    ({ authorId }) => authorId !== thread.opening.authorId && isStudent(course, authorId),
  );
  return first === post;
}
