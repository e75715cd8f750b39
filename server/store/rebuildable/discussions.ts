// What the analysis found in each discussion. Like the other results, it holds nobody's text.
import type { DiscussionResult } from '../../analysis/discussions.ts';
import type { AskedQuestion } from '../../analysis/questions.ts';
import { boolean, listOf, number, numbers, optional, record, text, texts } from '../fields.ts';
import { idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';

const times = listOf(optional(number));

/** Keyed by discussion. */
export const Tallies = rebuildable<Pick<DiscussionResult, 'tallies'>>('tallies', {
  tallies: record({
    studentId: texts,
    firstPostAt: times,
    replyTimes: listOf(numbers),
    answeredAt: times,
    depth: numbers,
    dueAt: times,
    firstPostDueAt: times,
    excused: listOf(boolean),
    hasOwnDates: listOf(boolean),
  }),
});

/** Keyed by discussion. */
export const TalliedPosts = rebuildable<Pick<DiscussionResult, 'posts'>>('talliedPosts', {
  posts: record({
    studentId: texts,
    received: numbers,
    words: numbers,
    postIds: listOf(texts),
    topicIds: listOf(texts),
  }),
});

export const Questions = rebuildable<{ questions: AskedQuestion[] }>('questions', {
  questions: listOf(
    record({ postId: text, threadId: text, authorId: text, hasReply: boolean, likeness: number }),
  ),
});

export function discussionRows(results: DiscussionResult[], questions: AskedQuestion[]): RowSet[] {
  return [
    rowsFor(Tallies, results, idOf),
    rowsFor(TalliedPosts, results, idOf),
    rowsFor(Questions, [{ questions }]),
  ];
}
