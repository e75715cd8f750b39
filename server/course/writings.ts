import { eventsBesidePosts } from './activities.ts';
import { answerTimesOf } from './answers.ts';
import type { Course } from './course.ts';
import { exchangesOf } from './exchanges.ts';
import { memo } from './memo.ts';
import { everyStudentOf } from './people.ts';
import { linkedPostsOf, mayAnswerClassmate, opensThread } from './post-links.ts';
import type { LinkedPost } from './post-links.ts';
import type { CourseEvent, Id, Post } from './record.ts';
import type { Time } from './time.ts';

/** Something put before classmates: a post, a comment on their work, or a shared asset. */
export interface Writing {
  at: Time;
  /** It is in a discussion. Every count of a student's posts counts these. */
  isPost: boolean;
  /** Null where it is known only from an event. */
  post: Post | null;
  /** It starts something of the student's own, as a first post does. */
  opens: boolean;
  /** It answers a classmate, or the source cannot rule that out. */
  mayAnswer: boolean;
  /** It replies to a post by staff. */
  answersStaff: boolean;
  /** When the student's post that it replies to was written. */
  parentAt: Time | null;
  answeredAt: Time | null;
}

const WRITING_ACTIONS = new Map([
  ['add_asset', { isPost: false, opens: true, mayAnswer: false }],
  ['export_whiteboard', { isPost: false, opens: true, mayAnswer: false }],
  ['asset_comment', { isPost: false, opens: false, mayAnswer: true }],
  ['discussion_topic', { isPost: true, opens: true, mayAnswer: false }],
  ['discussion_entry', { isPost: true, opens: true, mayAnswer: true }],
]);

/** Each student's writings, oldest first. Dropped students are included. */
export const writingsByStudent = memo((course: Course): Map<Id, Writing[]> => {
  const byStudent = new Map<Id, Writing[]>(everyStudentOf(course).map(({ id }) => [id, []]));
  const answerTimes = answerTimesOf(course);
  for (const linked of linkedPostsOf(course)) {
    byStudent
      .get(linked.post.authorId ?? '')
      ?.push(writingFromPost(linked, answerTimes[linked.index]!));
  }
  for (const event of eventsBesidePosts(course)) {
    const writing = writingFromEvent(event);
    if (writing) byStudent.get(event.actorId)?.push(writing);
  }
  for (const writings of byStudent.values()) writings.sort((a, b) => a.at - b.at);

  // SuiteC's export does not say what was answered, and their latest writing is the likeliest.
  for (const { fromId, toId, postId, at } of exchangesOf(course)) {
    if (fromId !== null || postId !== null) continue;
    const latest = byStudent.get(toId!)?.findLast((writing) => writing.at <= at);
    if (latest?.post === null) latest.answeredAt ??= at;
  }
  return byStudent;
});

export function isWritingAction(action: string): boolean {
  return WRITING_ACTIONS.has(action);
}

export function postsAmong(writings: readonly Writing[]): Writing[] {
  return writings.filter(({ isPost }) => isPost);
}

function writingFromPost(linked: LinkedPost, answeredAt: Time | null): Writing {
  const { post, parent } = linked;
  return {
    at: post.createdAt,
    isPost: true,
    post,
    opens: opensThread(linked),
    mayAnswer: mayAnswerClassmate(linked),
    answersStaff: parent?.writer === 'staff',
    parentAt: parent?.writer === 'student' ? parent.post.createdAt : null,
    answeredAt,
  };
}

function writingFromEvent({ action, at }: CourseEvent): Writing | null {
  const kind = WRITING_ACTIONS.get(action);
  if (!kind) return null;
  const { isPost, opens, mayAnswer } = kind;
  return {
    at,
    isPost,
    post: null,
    opens,
    mayAnswer,
    answersStaff: false,
    parentAt: null,
    answeredAt: null,
  };
}
