import { sort } from 'd3-array';
import { loadPart } from '../../actions/published/load.ts';
import type { WaitingThread } from '../../analysis/participation.ts';
import { isAssigned, isOpenTo, takesReplies, takesThreadedReplies } from '../../course/audience.ts';
import { discussionsOf } from '../../course/discussions.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { isExcluded, threadsOf, topicsById } from '../../course/threads.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { isByStaff, postView } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import { queueView } from '../queue/state.ts';
import type { TeamQueue, QueueView } from '../queue/state.ts';
import type { Staff } from '../scope/staff.ts';

export const WAITING_LISTS = ['open', 'mine', 'done'] as const;
export type WaitingList = (typeof WAITING_LISTS)[number];

export interface WaitingPost extends PostView {
  author: PersonView;
  staffReplied: boolean;
  item: QueueView;
}

/** In each list, those of flagged students first, then those that have waited longest. */
export function waitingLists(
  { course, overall, scope, session, now }: Staff,
  queue: TeamQueue,
  flaggedIds: Id[],
): Record<WaitingList, WaitingThread[]> {
  const flagged = new Set(flaggedIds);
  const waiting = overall.waitingThreads.filter(({ authorId, topicId }) => {
    // It may have closed since the analysis.
    const topic = topicsById(course).get(topicId);
    return scope.ids.has(authorId) && topic && takesReplies(topic, now);
  });
  const lists: Record<WaitingList, WaitingThread[]> = { open: [], mine: [], done: [] };
  for (const thread of sort(waiting, ({ authorId }) => Number(!flagged.has(authorId)))) {
    const item = queue('post', thread.id);
    lists[item?.done ? 'done' : 'open'].push(thread);
    if (item?.assigneeId === session.userId && !item.done) lists.mine.push(thread);
  }
  return lists;
}

/** The titles of the open discussions whose posts cannot be answered, the latest first. */
export function unthreadedTitles({ course, scope, now }: Staff): string[] {
  return discussionsOf(course)
    .filter(({ id, topics }) => !isExcluded(course, id) && !topics.some(takesThreadedReplies))
    .filter(({ topics }) =>
      topics.some((topic) =>
        scope.students.some(
          (student) =>
            isOpenTo(course, topic, student, now) && isAssigned(course, topic, student, now),
        ),
      ),
    )
    .map(({ title }) => title)
    .reverse();
}

export async function loadWaitingPosts(
  staff: Staff,
  queue: TeamQueue,
  threads: WaitingThread[],
): Promise<WaitingPost[]> {
  const { stored, course, scope } = staff;
  const part = await loadPart(stored, { threadIds: threads.map(({ id }) => id) });
  return threads.flatMap(({ id, authorId }) => {
    const thread = part && threadsOf(part).get(id);
    const author = peopleById(course).get(authorId);
    if (!thread || !author) return [];
    const about = { subject: 'post', subjectId: id, studentId: authorId } as const;
    return {
      ...postView(scope, part, thread.opening),
      author: personView(author),
      staffReplied: thread.posts.some((post) => isByStaff(course, post)),
      item: queueView(staff, queue, { ...about, label: `${author.name}’s post` }),
    };
  });
}
