import { greatest, least, sort } from 'd3-array';
import type { CourseOutline, CoursePart } from '../../../course/course.ts';
import { memo } from '../../../course/memo.ts';
import { ownDeadlines } from '../../../course/progress.ts';
import type { Id, Topic } from '../../../course/record.ts';
import type { Time } from '../../../course/time.ts';
import { hasPostedIn, offerAccess } from './eligibility.ts';
import type { OfferContext } from './eligibility.ts';
import { listsByGroup } from '../group-lists.ts';
import { DUE_SOON, LATELY_DUE, LATELY_OPENED } from '../thresholds.ts';

/** The staff's prompts that call for something from a student. */
export interface PendingPrompts {
  /** The prompt now due, and any others that are due with it. */
  due: Topic[];
  /** Those whose threads stay hidden until the student posts, the most pressing first. */
  locked: Topic[];
}

const promptListsOf = memo((course: CourseOutline) =>
  listsByGroup(
    course,
    course.topics.filter(({ kind }) => kind === 'prompt'),
    (topic) => topic,
  ),
);

export function pendingPromptsOf(context: OfferContext, studentId: Id): PendingPrompts {
  const { course, now } = context;
  const open = promptListsOf(course)(studentId)
    .flat()
    .flatMap((topic) => {
      const access = offerAccess(context, topic, studentId);
      if (access !== 'reply' && access !== 'prompt') return [];
      return { topic, access, dueAt: ownDeadlines(course, topic, studentId).repliesDueAt ?? NaN };
    });

  const dueAts = open.map(({ dueAt }) => dueAt);
  const dueAt =
    least(dueAts.filter((at) => at >= now && at - now <= DUE_SOON)) ??
    greatest(dueAts.filter((at) => at < now && now - at <= LATELY_DUE));
  const due =
    dueAt === undefined
      ? latestUndated(
          open.map(({ topic }) => topic),
          now,
        )
      : open.filter((prompt) => prompt.dueAt === dueAt).map(({ topic }) => topic);

  const locked = sort(
    open.filter(({ access }) => access === 'prompt'),
    ({ topic }) => !due.includes(topic),
    (prompt) => Math.abs((prompt.dueAt || openedAt(prompt.topic)) - now),
  );
  return { due, locked: locked.map(({ topic }) => topic) };
}

/** Where prompts have no due dates, the one opened last is the week's. */
function latestUndated(topics: Topic[], now: Time): Topic[] {
  const undated = topics.filter((t) => t.dueAt === null && now - openedAt(t) <= LATELY_OPENED);
  return sort(undated, openedAt).slice(-1);
}

function openedAt({ createdAt, audience }: Topic): Time {
  return Math.max(createdAt, least(audience.rules.map(({ opensAt }) => opensAt ?? 0)) ?? 0);
}

/**
 * The prompts to offer as cards of their own: before the threads, the one now due while it is locked
 * or has no thread to offer; after them, one more that is locked.
 */
export function promptCards(
  course: CoursePart,
  studentId: Id,
  { due, locked }: PendingPrompts,
  hasDueThreads: boolean,
): { before: Topic[]; after: Topic[] } {
  const isOffered = (topic: Topic): boolean =>
    locked.includes(topic) || (!hasDueThreads && !hasPostedIn(course, topic, studentId));
  const before = due.filter(isOffered).slice(0, 1);
  return { before, after: locked.filter((topic) => !before.includes(topic)).slice(0, 1) };
}
