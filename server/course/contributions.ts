import { appended } from './appended.ts';
import type { CoursePart } from './course.ts';
import type { Discussion } from './discussions.ts';
import { memo } from './memo.ts';
import { linkedPostsOf, mayAnswerClassmate, mayBeClassmates, opensThread } from './post-links.ts';
import type { Id, Post } from './record.ts';
import { discussionIdOf, topicsById } from './threads.ts';

/** A student's live posts in one discussion, oldest first. */
export interface Contribution {
  posts: Post[];
  firstPosts: Post[];
  replies: Post[];
  /** Classmates' live replies to any of their posts. */
  received: number;
}

const contributionsByDiscussion = memo((course: CoursePart): Map<Id, Map<Id, Contribution>> => {
  const all = new Map<Id, Map<Id, Contribution>>();
  const topics = topicsById(course);
  for (const linked of linkedPostsOf(course)) {
    const { post, parent, writer } = linked;
    const topic = topics.get(post.topicId);
    if (topic?.kind !== 'prompt' || !mayBeClassmates(linked)) continue;
    const id = discussionIdOf(topic);
    let byStudent = all.get(id);
    if (!byStudent) all.set(id, (byStudent = new Map<Id, Contribution>()));

    const isReply = mayAnswerClassmate(linked);
    if (isReply && parent?.writer === 'student')
      contributionIn(byStudent, parent.post.authorId!).received++;
    if (writer !== 'student') continue;
    const own = contributionIn(byStudent, post.authorId!);
    own.posts = appended(own.posts, post);
    if (opensThread(linked)) own.firstPosts = appended(own.firstPosts, post);
    if (isReply) own.replies = appended(own.replies, post);
  }
  return all;
});

function contributionIn(byStudent: Map<Id, Contribution>, studentId: Id): Contribution {
  let own = byStudent.get(studentId);
  if (!own)
    byStudent.set(studentId, (own = { posts: [], firstPosts: [], replies: [], received: 0 }));
  return own;
}

/** By student, for those who wrote in any of its copies. Dropped students are included. */
export function contributionsTo(
  course: CoursePart,
  { id }: Pick<Discussion, 'id'>,
): ReadonlyMap<Id, Contribution> {
  return contributionsByDiscussion(course).get(id) ?? new Map<Id, Contribution>();
}
