import {
  isStaff,
  limitedSectionIds,
  mayOpen,
  mayPost,
  mustPostFirst,
  topicDatesFor,
} from '../../world/access.ts';
import type { SimTopic } from '../../world/types.ts';
import { userOf } from '../../world/world.ts';
import { assignmentJson } from './assignments.ts';
import { contextOf, demand, forbidden, inBothContexts, pathValue } from './call.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { displayUser, iso, toHtml } from './json.ts';
import {
  allOverridesJson,
  checkpointsJson,
  isVisibleToEveryone,
  ownOverridesJson,
  rawOverridesJson,
} from './overrides.ts';
import { numberedPage } from './paging.ts';
import { found, notFound } from './refusal.ts';

export const topicEndpoints: ApiHandlers = {
  ...inBothContexts({
    '/discussion_topics'(call) {
      const { course, group } = contextOf(call);
      // Any value lists the announcements, even "false".
      const announcements = call.query.has('only_announcements');
      const topics = [...course.topics.values()].filter(
        (topic) => topic.group === group && topic.announcement === announcements,
      );
      // Rows are filtered after paging, so a short or empty page may have a next one.
      return numberedPage(call, topics.reverse())
        .filter((topic) => isListedFor(call, topic))
        .map((topic) => topicJson(call, topic));
    },
  }),

  'GET /courses/:course_id/discussion_topics/:discussion_topic_id/date_details'(call) {
    const topic = topicOf(call, 'discussion_topic_id');
    const { course, assigning, assignment } = topic;
    demand(call, course, 'moderate_forum');
    if (assignment) demand(call, course, 'manage_assignments_edit');
    return {
      id: topic.id,
      ...(assignment && { due_at: iso(assigning.dueAt) }),
      unlock_at: iso(assigning.unlockAt),
      lock_at: iso(assigning.lockAt),
      only_visible_to_overrides: assigning.onlyVisibleToOverrides,
      visible_to_everyone: isVisibleToEveryone(topic),
      graded: assignment !== null,
      ...(assignment?.checkpoints && { checkpoints: checkpointsJson(assignment) }),
      group_category_id: topic.groupSetId,
      overrides: numberedPage(call, allOverridesJson(topic)),
    };
  },
};

export function topicOf(call: ApiCall, name = 'topic_id'): SimTopic {
  const { course, group } = contextOf(call);
  const topic = found(course.topics.get(pathValue(call, name)));
  if (topic.group !== group) throw notFound();
  if (!isListedFor(call, topic)) throw forbidden(call);
  return topic;
}

function isListedFor({ userId }: ApiCall, topic: SimTopic): boolean {
  if (!isStaff(topic.course, userId)) return topicDatesFor(topic, userId) !== null;
  const own = limitedSectionIds(topic.course, userId);
  return !own || (topic.sectionIds?.some((id) => own.includes(id)) ?? true);
}

export function topicPath({ course, group, id }: SimTopic): string {
  return `${group ? `/groups/${group.id}` : `/courses/${course.id}`}/discussion_topics/${id}`;
}

function topicJson(call: ApiCall, topic: SimTopic): object {
  const { school, userId } = call;
  const { course, assignment, assigning, authorId, children } = topic;
  // A school may have several hosts, and Canvas links to the one that was asked.
  const url = `${call.req.protocol}://${call.req.host}${topicPath(topic)}`;
  const named = topic.anonymous === null && authorId !== null;
  const entries = [...topic.entries.values()].filter(({ deleted }) => !deleted);
  const overrides = call.includes.includes('overrides') ? ownOverridesJson(topic) : undefined;
  const hasOwnOverrides = topic.groupSetId === null && !topic.group && !topic.announcement;
  return {
    id: topic.id,
    title: topic.title,
    message: topic.text && mayOpen(topic, userId) ? toHtml(course.world, topic.text) : null,
    html_url: url,
    url,
    created_at: iso(topic.createdAt),
    posted_at: topic.published ? iso(topic.createdAt) : null,
    last_reply_at: iso(topic.lastReplyAt ?? topic.createdAt),
    // A graded topic's dates are its assignment's.
    delayed_post_at: assignment ? null : iso(assigning.unlockAt),
    lock_at: assignment ? null : iso(assigning.lockAt),
    todo_date: assignment ? null : iso(assigning.dueAt),
    published: topic.published,
    locked: topic.locked,
    locked_for_user: !mayPost(topic, userId),
    pinned: false,
    position: null,
    discussion_type: topic.threaded ? 'threaded' : 'not_threaded',
    discussion_subentry_count: entries.length,
    require_initial_post: topic.postFirst,
    user_can_see_posts: !mustPostFirst(topic, userId),
    anonymous_state: topic.anonymous,
    is_announcement: topic.announcement,
    comments_disabled: false,
    is_section_specific: topic.sectionIds !== null,
    assignment_id: assignment?.id ?? null,
    ...(assignment
      ? { assignment: { ...assignmentJson(call, assignment), overrides } }
      : { ungraded_discussion_overrides: hasOwnOverrides ? rawOverridesJson(topic) : null }),
    ...(assignment?.checkpoints && {
      is_checkpointed: true,
      reply_to_entry_required_count: assignment.requiredReplies ?? 1,
    }),
    group_category_id: topic.groupSetId,
    root_topic_id: topic.root?.id ?? null,
    topic_children: children.map(({ id }) => id),
    group_topic_children: children.map(({ id, group }) => ({ id, group_id: group?.id })),
    allow_rating: true,
    author: named ? displayUser(school, authorId) : topic.anonymous ? null : {},
    user_name: named ? userOf(course.world, authorId).name : null,
    read_state: 'unread',
    unread_count: entries.length,
    subscribed: false,
    attachments: [],
    ...(call.includes.includes('sections') &&
      topic.sectionIds && {
        sections: course.sections.filter(({ id }) => topic.sectionIds?.includes(id)),
      }),
  };
}
