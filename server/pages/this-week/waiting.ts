import { peopleById } from '../../course/people.ts';
import { WEEK } from '../../course/time.ts';
import type { Staff } from '../staff/page.ts';
import { personView } from '../staff/person.ts';
import type { PersonView } from '../staff/person.ts';
import { postView, unansweredThreadsOf } from '../staff/posts.ts';
import type { PostView } from '../staff/posts.ts';
import { scoped } from '../staff/scope.ts';

/** An answer to anything older comes too late to start a conversation. */
const STILL_FRESH = 2 * WEEK;
const SHOWN = 4;
const MOST_SHOWN = 50;

export interface Waiting {
  count: number;
  posts: (PostView & { author: PersonView })[];
  hasMore: boolean;
}

const freshThreadsOf = scoped((scope) =>
  unansweredThreadsOf(scope).filter(
    ({ opening }) => scope.course.asOf - opening.createdAt < STILL_FRESH,
  ),
);

/** Those of flagged students first, then those that have waited longest. */
export function waitingPosts({ scope, course, query }: Staff, flaggedIds: string[]): Waiting {
  const flagged = new Set<string | null>(flaggedIds);
  const openings = freshThreadsOf(scope).map(({ opening }) => opening);
  const expanded = query.get('waiting') === 'more';
  const posts = [
    ...openings.filter(({ authorId }) => flagged.has(authorId)),
    ...openings.filter(({ authorId }) => !flagged.has(authorId)),
  ]
    .slice(0, expanded ? MOST_SHOWN : SHOWN)
    .flatMap((post) => {
      const author = peopleById(course).get(post.authorId ?? '');
      return author ? { ...postView(scope, post), author: personView(author) } : [];
    });
  return { count: openings.length, posts, hasMore: !expanded && openings.length > SHOWN };
}
