import { groups } from 'd3-array';
import type { OpenThreads, Standing } from '../../analysis/standings.ts';
import { CARD_COUNT } from '../../analysis/suggestions/thresholds.ts';
import type { StudentSuggestions } from '../../analysis/suggestions/types.ts';
import type { Course } from '../../course/course.ts';
import type { Post } from '../../course/record.ts';
import { openingPostId, threadsOf } from '../../course/threads.ts';
import type { QuotedTopic } from '../../store/rebuildable/results.ts';

/** A thread's entries stay together, so that one card needs one request. */
export function quotedTopics(
  course: Course,
  lists: Iterable<StudentSuggestions>,
  standings: Pick<Standing, 'answers'>[],
  open: OpenThreads[],
): QuotedTopic[] {
  const threadIds = new Set(open.flatMap((each) => each.threadIds));
  for (const { suggested } of lists) {
    for (const { target } of suggested.slice(0, CARD_COUNT))
      if (target.kind === 'thread') threadIds.add(target.id);
  }
  const answerIds = new Set(standings.flatMap(({ answers }) => answers.map(({ id }) => id)));
  const quoted = [...threadsOf(course).values()].flatMap(({ id, topic, opening, posts }) => {
    // Under post-first, a reader's own first post is confirmed too.
    const isProof = (post: Post): boolean => post === opening && topic.audience.postFirst;
    return threadIds.has(id)
      ? posts
      : posts.filter((post) => answerIds.has(post.id) || isProof(post));
  });
  const entries = quoted.filter(
    ({ id, topicId, deleted }) => !deleted && id !== openingPostId(topicId),
  );
  return groups(entries, ({ topicId }) => topicId).map(([id, own]) => ({
    id,
    entryIds: own.map((post) => post.id),
  }));
}
