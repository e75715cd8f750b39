import { appended } from './appended.ts';
import type { CourseOutline, CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { indexById } from './people.ts';
import type { Id, Post, Topic } from './record.ts';

/** What a student can join. */
export interface Thread {
  id: Id;
  topic: Topic;
  opening: Post;
  /** Oldest first, the opening included. */
  posts: Post[];
}

export function topicsById({ topics }: CourseOutline): Map<Id, Topic> {
  return indexById(topics);
}

export function postsById({ posts }: CoursePart): Map<Id, Post> {
  return indexById(posts);
}

/** Each author's posts, oldest first. */
export const postsByAuthor = memo(({ posts }: CoursePart) => postsBy(posts, 'authorId'));

/** Each topic's posts, oldest first. */
export const postsByTopic = memo(({ posts }: CoursePart) => postsBy(posts, 'topicId'));

function postsBy(posts: Post[], field: 'authorId' | 'topicId'): Map<Id, Post[]> {
  const lists = new Map<Id, Post[]>();
  for (const post of posts) {
    const id = post[field];
    if (id === null) continue;
    const list = lists.get(id);
    if (list) list.push(post);
    else lists.set(id, [post]);
  }
  return lists;
}

/** Threads by id, oldest first. */
export const threadsOf = memo((course: CoursePart): Map<Id, Thread> => {
  const topics = topicsById(course);
  const threads = new Map<Id, Thread>();
  for (const post of course.posts) {
    const thread = threads.get(post.threadId);
    const topic = topics.get(post.topicId);
    if (thread) thread.posts = appended(thread.posts, post);
    else if (topic)
      threads.set(post.threadId, { id: post.threadId, topic, opening: post, posts: [post] });
  }
  return threads;
});

/** A group discussion's copies count as one discussion. */
export function discussionIdOf({ id, group }: Topic): Id {
  return group?.rootTopicId ?? id;
}

/** Whether a list of topic ids from the settings covers a topic, or the root that it hangs under. */
export function isListed(topic: Topic, topicIds: readonly Id[]): boolean {
  return topicIds.includes(topic.id) || topicIds.includes(discussionIdOf(topic));
}

/** Staff have made the topic optional: silence there says nothing. */
export function isExcluded(course: CourseOutline, topicId: Id): boolean {
  const { excludedTopicIds } = course.settings;
  const topic = excludedTopicIds.length > 0 && topicsById(course).get(topicId);
  return !!topic && isListed(topic, excludedTopicIds);
}

/** The id of the post that holds an open Canvas topic's own text, which is not an entry. */
export function openingPostId(topicId: Id): Id {
  return `topic-${topicId}`;
}

/** The Canvas address that lands on the post. */
export function linkTo(topic: Topic, post: Pick<Post, 'id'>): string | null {
  if (topic.url === null || post.id === openingPostId(topic.id)) return topic.url;
  return `${topic.url}?entry_id=${encodeURIComponent(post.id)}`;
}
