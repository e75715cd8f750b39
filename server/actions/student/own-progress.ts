import { min, sort } from 'd3-array';
import type { Written } from '../../analysis/standings.ts';
import { discussionOf, discussionsOf } from '../../course/discussions.ts';
import { peopleById } from '../../course/people.ts';
import { currentAmong, progressFrom, tallyOf } from '../../course/progress.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { requirementOf } from '../../course/requirements.ts';
import { isListed } from '../../course/threads.ts';
import type { ConfirmContext } from '../published/confirm.ts';
import type { OwnResults } from '../published/load.ts';
import { discussionFor } from './embedded.ts';

export interface OwnSubject extends ConfirmContext {
  studentId: Id;
  /** An embed's, which keeps everything to one discussion. */
  reference?: string;
}

/** On the week's discussions, or on the one that an embed refers to. It needs no posts. */
export function ownProgress(
  { outline, duties }: OwnResults,
  { stored, studentId, now, reference }: OwnSubject,
  written: Written[],
): Progress[] {
  const student = peopleById(outline).get(studentId);
  if (!student) return [];
  const part = { ...outline, posts: [], duties };
  const all = discussionsOf(outline);
  const discussions =
    reference === undefined
      ? all.filter(({ root }) => !isListed(root, stored.settings.excludedTopicIds))
      : [discussionFor(all, reference) ?? []].flat();
  const record = discussions.flatMap((discussion) => {
    // Someone who has changed groups has written in more than one copy.
    const own = written.filter(({ topicId }) => discussionOf(outline, topicId) === discussion);
    const tally = {
      ...tallyOf(part, discussion, studentId),
      firstPostAt: min(own, ({ firstPostAt }) => firstPostAt) ?? null,
      replyTimes: sort(own.flatMap(({ replyTimes }) => replyTimes)),
    };
    const requirement = requirementOf(outline, discussion);
    const progress = progressFrom(outline, discussion, requirement, student, tally);
    if (!progress || requirement) return progress ?? [];
    // Without a requirement, Canvas's own date is still theirs to know.
    return { ...progress, firstPost: { ...progress.firstPost, dueAt: tally.dueAt } };
  });
  return reference === undefined ? currentAmong(outline, record, now) : record;
}
