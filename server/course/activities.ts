import type { Course } from './course.ts';
import { memo } from './memo.ts';
import type { CourseEvent, Id, Post } from './record.ts';
import { postsByAuthor, postsById, topicsById } from './threads.ts';

/** An event or a post, in SuiteC's vocabulary. */
export interface Activity extends CourseEvent {
  /** The post that a post answers. */
  answeredId?: Id;
  /** It answers an entry, where a top-level entry answers the topic itself. */
  isReply?: boolean;
}

const DISCUSSION_ACTIONS = new Set([
  'discussion_topic',
  'discussion_entry',
  'get_discussion_entry_reply',
]);

/** In SuiteC's clickstream these are things that the user does. */
const FETCHING_ACTIONS = new Set([
  'get_engagement_index',
  'get_points_configuration',
  'get_whiteboard_chat_messages',
]);

/** Whether the row is about something done to its actor, such as being liked or answered. */
export function isReceived(action: string): boolean {
  return action.startsWith('get_') && !FETCHING_ACTIONS.has(action);
}

/** SuiteC's export lists discussion activity too. Where the posts are known, they stand for it. */
export const eventsBesidePosts = memo((course: Course): CourseEvent[] => {
  const posters = postsByAuthor(course);
  return course.events.filter(
    ({ action, actorId }) => !(DISCUSSION_ACTIONS.has(action) && posters.has(actorId)),
  );
});

/** Everything that anyone did or received, oldest first. */
export const activitiesOf = memo((course: Course): Activity[] => {
  if (course.posts.length === 0) return course.events;
  return course.posts
    .flatMap((post) => activitiesFrom(course, post))
    .concat(eventsBesidePosts(course))
    .sort((a, b) => a.at - b.at);
});

function activitiesFrom(course: Course, post: Post): Activity[] {
  const { id: assetId, authorId: actorId, createdAt: at, parentId } = post;
  if (actorId === null) return [];
  const isOpen = topicsById(course).get(post.topicId)?.kind === 'open';
  if (parentId === null) {
    return [{ actorId, action: isOpen ? 'discussion_topic' : 'discussion_entry', at, assetId }];
  }
  const parent = postsById(course).get(parentId);
  const isReply = !(isOpen && parent?.parentId === null);
  const entry = { actorId, action: 'discussion_entry', at, assetId, answeredId: parentId, isReply };
  const recipientId = parent?.authorId ?? actorId;
  if (!isReply || recipientId === actorId) return [entry];
  return [
    entry,
    { actorId: recipientId, action: 'get_discussion_entry_reply', at, assetId: parentId },
  ];
}
