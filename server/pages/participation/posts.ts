import type { Flag } from '../../analysis/flags/types.ts';
import { takesReplies } from '../../course/audience.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import { namedIn } from '../../course/mentions.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Post, Topic } from '../../course/record.ts';
import { readable } from '../../course/text-parts.ts';
import { linkTo, openingPostId, postsById, topicsById } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { clip } from '../format/labels.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';

const TITLE_LENGTH = 80;
const EXCERPT_LENGTH = 240;

export interface PostView {
  topicTitle: string;
  /** Longer than the two lines that a page shows of it. */
  excerpt: string;
  at: Time;
  url: string | null;
}

/** For a post by someone whom the reader may see. `part` holds its thread. */
export function postView(scope: Scope, part: CoursePart, post: Post): PostView {
  const topic = topicsById(scope.course).get(post.topicId);
  return {
    topicTitle:
      topic && mayName(scope, part, topic)
        ? clip(topic.title, TITLE_LENGTH)
        : 'A classmate’s discussion',
    excerpt: mayQuote(scope, part, post) ? clip(readable(post.text), EXCERPT_LENGTH) : '',
    at: post.createdAt,
    url: topic ? linkTo(topic, post) : null,
  };
}

/** For a student whom nobody answers, the address of their latest waiting post. */
export function postToAnswer(
  { course, overall, now }: Staff,
  studentId: Id,
  flags: Flag[],
): string | null {
  if (!flags.some(({ kind }) => kind === 'unanswered')) return null;
  const links = overall.waitingThreads.flatMap((thread) => {
    const topic = thread.authorId === studentId && topicsById(course).get(thread.topicId);
    return topic && takesReplies(topic, now) ? linkTo(topic, thread) : [];
  });
  return links.at(-1) ?? null;
}

export function isByStaff(course: CourseOutline, { authorId }: Post): boolean {
  return peopleById(course).get(authorId ?? '')?.role === 'staff';
}

/** A post tends to name and quote the classmates whom it addresses. */
function mayQuote({ limited, mayView }: Scope, part: CoursePart, post: Post): boolean {
  if (!limited) return true;
  const parent = postsById(part).get(post.parentId ?? '');
  return namedIn(part, post).every(mayView) && (!parent || mayView(parent.authorId));
}

/** A title that a student wrote is that student's text. */
function mayName({ mayView }: Scope, part: CoursePart, topic: Topic): boolean {
  const opening = postsById(part).get(openingPostId(topic.id));
  return topic.kind === 'prompt' || mayView(opening?.authorId ?? null);
}
