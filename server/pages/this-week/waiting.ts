import { sort } from 'd3-array';
import { z } from 'zod';
import { loadPart } from '../../actions/published/load.ts';
import { takesReplies } from '../../course/audience.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { threadsOf, topicsById } from '../../course/threads.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { isByStaff, postView } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';

const SHOWN = 4;
const MOST_SHOWN = 50;

export interface Waiting {
  count: number;
  posts: (PostView & { author: PersonView; staffReplied: boolean })[];
  hasMore: boolean;
}

/** Those of flagged students first, then those that have waited longest. */
export async function waitingPosts(staff: Staff, flaggedIds: Id[]): Promise<Waiting> {
  const { stored, course, overall, scope, query, now } = staff;
  const flagged = new Set(flaggedIds);
  const waiting = overall.waitingThreads.filter(({ authorId, topicId }) => {
    // It may have closed since the analysis.
    const topic = topicsById(course).get(topicId);
    return scope.ids.has(authorId) && topic && takesReplies(topic, now);
  });
  const expanded = parse(z.object({ waiting: text }), query).waiting === 'more';
  const shown = sort(waiting, ({ authorId }) => !flagged.has(authorId)).slice(
    0,
    expanded ? MOST_SHOWN : SHOWN,
  );
  const part = await loadPart(stored, { threadIds: shown.map(({ id }) => id) });
  const posts = shown.flatMap(({ id, authorId }) => {
    const thread = part && threadsOf(part).get(id);
    const author = peopleById(course).get(authorId);
    if (!thread || !author) return [];
    return {
      ...postView(scope, part, thread.opening),
      author: personView(author),
      staffReplied: thread.posts.some((post) => isByStaff(course, post)),
    };
  });
  return { count: waiting.length, posts, hasMore: !expanded && waiting.length > SHOWN };
}
