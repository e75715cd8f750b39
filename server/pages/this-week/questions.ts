import { groups, sort } from 'd3-array';
import { loadQuestions } from '../../actions/published/discussions.ts';
import { loadPart } from '../../actions/published/load.ts';
import type { AskedQuestion } from '../../analysis/questions.ts';
import { questionOf } from '../../analysis/text/questions.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import { readable } from '../../course/text-parts.ts';
import { postsById, topicsById } from '../../course/threads.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { postView } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';

export interface QuestionView extends PostView {
  /** Empty where the post names a student whom the reader may not see. */
  question: string;
  author: PersonView;
  hasReply: boolean;
}

/** Questions that are alike. */
export interface AlikeQuestions {
  questions: QuestionView[];
  count: number;
  unanswered: number;
  /** Lists them all. */
  path: string;
}

const hasReply = (question: AskedQuestion): number => Number(question.hasReply);

/** Alike ones together. Those with no reply come first, within a group and among groups. */
export const loadQuestionGroups = memo(async (scope: Scope): Promise<AskedQuestion[][]> => {
  const asked = (await loadQuestions(scope.source)).filter(({ authorId }) =>
    scope.ids.has(authorId),
  );
  const alike = groups(sort(asked, hasReply), ({ likeness }) => likeness).map(([, same]) => same);
  return sort(
    alike,
    (same) => Number(same.every(hasReply)),
    (same) => Number(same.some(hasReply)),
    (same) => -same.length,
  );
});

/** `pick` chooses the questions of a group to quote. */
export async function quoteQuestions(
  { stored, course, scope }: Staff,
  alike: AskedQuestion[][],
  pick: (same: AskedQuestion[]) => AskedQuestion[],
): Promise<AlikeQuestions[]> {
  const threadIds = alike.flatMap(pick).map(({ threadId }) => threadId);
  const part = await loadPart(stored, { threadIds });
  const quote = (asked: AskedQuestion): QuestionView | [] => {
    const post = part && postsById(part).get(asked.postId);
    const topic = post && topicsById(course).get(post.topicId);
    const author = peopleById(course).get(asked.authorId);
    if (!topic || !author) return [];
    const view = postView(scope, part, post);
    const mayQuote = view.excerpt !== '' || post.text === '';
    return {
      ...view,
      question: readable((mayQuote ? questionOf(topic, post) : null) ?? ''),
      author: personView(author),
      hasReply: asked.hasReply,
    };
  };
  return alike.map((same) => ({
    questions: pick(same).flatMap(quote),
    count: same.length,
    unanswered: same.filter((question) => !question.hasReply).length,
    path: `/this-week/questions?like=${encodeURIComponent(same[0]?.postId ?? '')}`,
  }));
}
