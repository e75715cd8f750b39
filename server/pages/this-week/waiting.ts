import { z } from 'zod';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import { WEEK } from '../../course/time.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { isByStaff, postView, unansweredThreadsOf } from '../participation/posts.ts';
import type { PostView } from '../participation/posts.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';

/** An answer to anything older comes too late to start a conversation. */
const STILL_FRESH = 2 * WEEK;
const SHOWN = 4;
const MOST_SHOWN = 50;

export interface Waiting {
  count: number;
  posts: (PostView & { author: PersonView; staffReplied: boolean })[];
  hasMore: boolean;
}

const freshThreadsOf = memo((scope: Scope) =>
  unansweredThreadsOf(scope).filter(
    ({ opening }) => scope.course.asOf - opening.createdAt < STILL_FRESH,
  ),
);

/** Those of flagged students first, then those that have waited longest. */
export function waitingPosts({ scope, course, query }: Staff, flaggedIds: string[]): Waiting {
  const flagged = new Set<string | null>(flaggedIds);
  const threads = freshThreadsOf(scope);
  const expanded = parse(z.object({ waiting: text }), query).waiting === 'more';
  const posts = [
    ...threads.filter(({ opening }) => flagged.has(opening.authorId)),
    ...threads.filter(({ opening }) => !flagged.has(opening.authorId)),
  ]
    .slice(0, expanded ? MOST_SHOWN : SHOWN)
    .flatMap(({ opening, posts }) => {
      const author = peopleById(course).get(opening.authorId ?? '');
      const staffReplied = posts.some((post) => isByStaff(course, post));
      return author
        ? { ...postView(scope, opening), author: personView(author), staffReplied }
        : [];
    });
  return { count: threads.length, posts, hasMore: !expanded && threads.length > SHOWN };
}
