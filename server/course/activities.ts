import type { Course } from './course.ts';
import { memo } from './memo.ts';
import { linkedPostsOf } from './post-links.ts';
import type { CourseEvent, Post } from './record.ts';
import { postsByAuthor, topicsById } from './threads.ts';

/** An event or a post, in SuiteC's vocabulary. */
export interface Activity extends CourseEvent {
  /** The post that a post answers. */
  answered?: Post;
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
  if (!course.events.some(({ action }) => DISCUSSION_ACTIONS.has(action))) return course.events;
  const posters = postsByAuthor(course);
  return course.events.filter(
    ({ action, actorId }) => !(DISCUSSION_ACTIONS.has(action) && posters.has(actorId)),
  );
});

/** Everything that anyone did or received, oldest first. */
export const activitiesOf = memo((course: Course): Activity[] => {
  if (course.posts.length === 0) return course.events;
  const activities: Activity[] = [];
  forEachActivity(course, (activity) => activities.push(activity));
  return activities.sort((a, b) => a.at - b.at);
});

/** The same in no order, for a count that need neither sort nor keep them. */
export function forEachActivity(course: Course, visit: (activity: Activity) => void): void {
  const topics = topicsById(course);
  for (const { post, parent } of linkedPostsOf(course)) {
    const { id: assetId, authorId: actorId, createdAt: at, parentId } = post;
    if (actorId === null) continue;
    const isOpen = topics.get(post.topicId)?.kind === 'open';
    if (parentId === null) {
      visit({ actorId, action: isOpen ? 'discussion_topic' : 'discussion_entry', at, assetId });
      continue;
    }
    const answered = parent?.post;
    const isReply = !(isOpen && answered?.parentId === null);
    visit({ actorId, action: 'discussion_entry', at, assetId, answered, isReply });
    const recipientId = answered?.authorId ?? actorId;
    if (!isReply || recipientId === actorId) continue;
    visit({ actorId: recipientId, action: 'get_discussion_entry_reply', at, assetId: parentId });
  }
  for (const event of eventsBesidePosts(course)) visit(event);
}
