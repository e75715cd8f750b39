// What each student did in each discussion. Pages apply the requirement, so a new rule shows at once.
import { answerTimesOf } from '../course/answers.ts';
import { contributionsTo } from '../course/contributions.ts';
import type { Course } from '../course/course.ts';
import { discussionsOf } from '../course/discussions.ts';
import { studentsOf } from '../course/people.ts';
import { linkedPost, linkedPostsOf, mayBeClassmates } from '../course/post-links.ts';
import { tallyOf } from '../course/progress.ts';
import type { Tally } from '../course/progress.ts';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { toColumns } from './columns.ts';
import type { Columns } from './columns.ts';
import { countWords } from './text/tokens.ts';

export interface StudentTally extends Tally {
  studentId: Id;
  /** When a classmate answered their first post. */
  answeredAt: Time | null;
  /** The longest chain of students' posts from their first post down, itself included. */
  depth: number;
}

/** What only a discussion's own page shows. */
export interface StudentPosts {
  studentId: Id;
  received: number;
  words: number;
  /** Their first post, if any, and then their replies. */
  postIds: Id[];
  /** The copy that holds each of those. */
  topicIds: Id[];
}

export interface DiscussionResult {
  id: Id;
  tallies: Columns<StudentTally>;
  posts: Columns<StudentPosts>;
}

export function tallyDiscussions(course: Course): DiscussionResult[] {
  const students = studentsOf(course);
  const [depths, answerTimes] = [depthsOf(course), answerTimesOf(course)];
  return discussionsOf(course).map((discussion) => {
    const contributions = contributionsTo(course, discussion);
    const tallies = students.map(({ id }): StudentTally => {
      const first = contributions.get(id)?.firstPosts[0];
      const index = first && linkedPost(course, first.id)?.index;
      return Object.assign(tallyOf(course, discussion, id), {
        studentId: id,
        answeredAt: index === undefined ? null : answerTimes[index]!,
        depth: index === undefined ? 0 : depths[index]!,
      });
    });
    const posts = students.flatMap(({ id }): StudentPosts | [] => {
      const own = contributions.get(id);
      if (!own) return [];
      const linked = [...own.firstPosts.slice(0, 1), ...own.replies];
      return {
        studentId: id,
        received: own.received,
        words: own.posts.reduce((words, { text }) => words + countWords(text), 0),
        postIds: linked.map((post) => post.id),
        topicIds: linked.map((post) => post.topicId),
      };
    });
    return {
      id: discussion.id,
      tallies: toColumns(tallies, TALLY_FIELDS),
      posts: toColumns(posts, ['studentId', 'received', 'words', 'postIds', 'topicIds']),
    };
  });
}

// prettier-ignore
const TALLY_FIELDS = [
  'studentId', 'firstPostAt', 'replyTimes', 'answeredAt', 'depth', 'dueAt', 'firstPostDueAt',
  'excused', 'hasOwnDates',
] as const;

/** For each of `linkedPostsOf`. A reply comes after its parent, so one pass from the end will do. */
function depthsOf(course: Course): Uint32Array {
  const posts = linkedPostsOf(course);
  const depths = new Uint32Array(posts.length);
  for (const linked of posts.toReversed()) {
    const depth = (depths[linked.index]! += Number(mayBeClassmates(linked)));
    const above = linked.parent?.index;
    if (above !== undefined) depths[above] = Math.max(depths[above]!, depth);
  }
  return depths;
}
