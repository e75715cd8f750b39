// What the class is asking. It holds ids alone: a page reads each question from its post.
import { isAnswered } from '../course/answers.ts';
import { afterClassDays } from '../course/calendar.ts';
import type { Course } from '../course/course.ts';
import { linkedPostsOf, opensThread } from '../course/post-links.ts';
import type { Id } from '../course/record.ts';
import { topicsById } from '../course/threads.ts';
import { calendarOf } from '../course/weeks.ts';
import { questionOf, subjectWordsOf } from './text/questions.ts';

const RECENT_DAYS = 7;
/** Two questions are alike when this share of their words is in both. */
const ALIKE = 0.5;
/** A reply that asks "you" something is for one classmate. */
const ADDRESSED = /\byou(?:rs?)?\b/i;

export interface AskedQuestion {
  postId: Id;
  threadId: Id;
  authorId: Id;
  /** Someone else has replied to the post: a classmate, or staff. */
  hasReply: boolean;
  /** Alike questions have the same number. */
  likeness: number;
}

/** Students' questions from the last week of class, oldest first. */
export function findQuestions(course: Course): AskedQuestion[] {
  const calendar = calendarOf(course);
  const posts = linkedPostsOf(course);
  const isOld = (at: number): boolean => afterClassDays(calendar, at, RECENT_DAYS) <= course.asOf;
  const recent = posts.slice(posts.findLastIndex(({ post }) => isOld(post.createdAt)) + 1);
  const answeredByStaff = new Set(
    recent.filter(({ writer }) => writer === 'staff').map(({ parent }) => parent),
  );
  const likenessOf = likenessCounter();
  return recent.flatMap((linked) => {
    const { post, writer } = linked;
    const topic = topicsById(course).get(post.topicId);
    const question = writer === 'student' && topic ? questionOf(topic, post) : null;
    if (question === null || (!opensThread(linked) && ADDRESSED.test(question))) return [];
    return {
      postId: post.id,
      threadId: post.threadId,
      authorId: post.authorId!,
      hasReply: answeredByStaff.has(linked) || isAnswered(course, post),
      likeness: likenessOf(question),
    };
  });
}

/** Gives each question the number of the earlier one that it is most like, or else a new number. */
function likenessCounter(): (question: string) => number {
  const sizes: number[] = [];
  const firstsWith = new Map<string, number[]>();
  return (question) => {
    // Six letters stand in for a stem, in any language.
    const stems = new Set(
      subjectWordsOf(question).map((word) => word.replace(/s$/, '').slice(0, 6)),
    );
    const shared = new Map<number, number>();
    for (const stem of stems)
      for (const first of firstsWith.get(stem) ?? [])
        shared.set(first, (shared.get(first) ?? 0) + 1);
    let [best, bestShare] = [-1, 0];
    for (const [first, count] of shared) {
      const share = (2 * count) / (stems.size + sizes[first]!);
      const isEnough = share >= ALIKE && (count > 1 || share === 1);
      if (isEnough && share > bestShare) [best, bestShare] = [first, share];
    }
    if (best >= 0) return best;
    for (const stem of stems) firstsWith.set(stem, [...(firstsWith.get(stem) ?? []), sizes.length]);
    return sizes.push(stems.size) - 1;
  };
}
