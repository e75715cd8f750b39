import type { Written } from '../../analysis/standings.ts';
import { accessTo } from '../../course/audience.ts';
import type { CoursePart } from '../../course/course.ts';
import type { Id, Post } from '../../course/record.ts';
import { openingPostId, topicsById } from '../../course/threads.ts';
import { CONFIRMED_FOR } from '../published/answers.ts';
import { confirmShown } from '../published/confirm.ts';
import type { ConfirmContext, ConfirmedPart } from '../published/confirm.ts';
import { loadPart } from '../published/load.ts';

/** `at` is there for what a page has read since the last sync. */
export type OwnWritten = Written & { at?: number };

/**
 * Confirms just these posts, which need not be whole threads, and topics. Under post-first it also
 * confirms a post of the student's own, without which the others are left out.
 */
export async function confirmOwn(
  context: ConfirmContext & { studentId: Id },
  course: CoursePart,
  shown: { posts: Post[]; topicIds: Id[] },
  written: OwnWritten[],
): Promise<ConfirmedPart> {
  const { stored, studentId, now } = context;
  const isJustRead = ({ at = 0 }: OwnWritten): boolean => now - at < CONFIRMED_FOR;
  const gated = written.filter(
    ({ topicId }) =>
      topicsById(course).get(topicId)?.audience.postFirst &&
      shown.posts.some((post) => post.topicId === topicId),
  );
  const threadIds = gated.flatMap((each) => (isJustRead(each) ? [] : each.threadIds.slice(0, 1)));
  const ownThreads = threadIds.length > 0 ? await loadPart(stored, { threadIds }) : null;
  const own = (ownThreads?.posts ?? []).filter(
    ({ id, topicId, authorId }) => authorId === studentId && id !== openingPostId(topicId),
  );
  const posts = [...new Map([...shown.posts, ...own].map((post) => [post.id, post])).values()];
  const confirmed = await confirmShown(
    context,
    { ...course, posts },
    { studentId, topicIds: shown.topicIds, threadIds: posts.map(({ threadId }) => threadId) },
  );

  const part = confirmed.course;
  const hidden = part.topics.filter(
    (topic) =>
      !['read', 'reply'].includes(accessTo(part, topic, studentId, now)) &&
      !gated.some(
        (each) => each.topicId === topic.id && isJustRead(each) && each.threadIds.length > 0,
      ),
  );
  const readable = part.posts.filter(({ topicId }) => !hidden.some(({ id }) => id === topicId));
  return { ...confirmed, course: { ...part, posts: readable } };
}
