import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { peopleById } from './people.ts';
import type { Id, Post } from './record.ts';

/** A post with what every walk over the posts asks of it, so that each id is looked up once. */
export interface LinkedPost {
  post: Post;
  /** Its place in `linkedPostsOf`. */
  index: number;
  /** Null for a thread's opening, and where the post that it answers is unknown. */
  parent: LinkedPost | null;
  writer: 'student' | 'staff' | 'anonymous' | 'deleted';
}

const linksOf = memo((course: CoursePart) => {
  const people = peopleById(course);
  const writerOf = ({ authorId, deleted }: Post): LinkedPost['writer'] => {
    if (deleted) return 'deleted';
    return authorId === null ? 'anonymous' : (people.get(authorId)?.role ?? 'staff');
  };
  const all = course.posts.map((post, index): LinkedPost => ({
    post,
    index,
    parent: null,
    writer: writerOf(post),
  }));
  const byId = new Map<Id, LinkedPost>();
  for (const linked of all) byId.set(linked.post.id, linked);
  for (const linked of all) {
    const { parentId } = linked.post;
    if (parentId !== null) linked.parent = byId.get(parentId) ?? null;
  }
  return { all, byId };
});

/** Oldest first. */
export function linkedPostsOf(course: CoursePart): LinkedPost[] {
  return linksOf(course).all;
}

export function linkedPost(course: CoursePart, id: Id): LinkedPost | undefined {
  return linksOf(course).byId.get(id);
}

/** It opens a thread, or answers staff's opening of one, which is their prompt. */
export function opensThread({ post, parent }: LinkedPost): boolean {
  return post.parentId === null || (parent?.writer === 'staff' && parent.post.parentId === null);
}

/** It answers a classmate, or a post that has gone and may have been one's. */
export function mayAnswerClassmate({ post, parent }: LinkedPost): boolean {
  return (
    post.parentId !== null && parent?.writer !== 'staff' && parent?.post.authorId !== post.authorId
  );
}

/** It is live, and by a student or someone anonymous. */
export function mayBeClassmates({ writer }: LinkedPost): boolean {
  return writer === 'student' || writer === 'anonymous';
}
