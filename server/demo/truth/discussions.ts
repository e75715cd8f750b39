import { groups } from 'd3-array';
import type { CourseEvent, AudienceRule, Id, Post, Topic } from '../../course/record.ts';
import { openingPostId } from '../../course/threads.ts';
import { topicPath } from '../simulator/rest/topics.ts';
import { isReached, isThreaded, modulesHolding, topicDatesFor } from '../world/access.ts';
import { enrolmentsOf, idsWithRole } from '../world/roster.ts';
import type { SimCourse, SimTopic } from '../world/types.ts';
import { lastOf, trueDeadlines } from './coursework.ts';

/** Stands for the simulator's address, which a world does not have. */
const TRUTH_ORIGIN = 'https://canvas.example.edu';

export function discussionsOf(course: SimCourse): SimTopic[] {
  return [...course.topics.values()].filter(({ announcement }) => !announcement);
}

function isOpenedByStudent({ course, authorId, anonymous }: SimTopic): boolean {
  const rows = authorId === null || anonymous ? [] : enrolmentsOf(course, authorId);
  return rows.length > 0 && rows.every(({ role }) => role === 'student');
}

export function trueTopic(topic: SimTopic): Topic {
  const { id, group, root } = topic;
  const open = isOpenedByStudent(topic);
  const deadlines = topic.assignment ? trueDeadlines(topic.assignment) : undefined;
  return {
    id,
    kind: open ? 'open' : 'prompt',
    title: topic.title,
    text: open ? '' : topic.text,
    createdAt: topic.createdAt,
    dueAt: lastOf(deadlines) ?? topic.assigning.dueAt,
    ...(deadlines && {
      checkpoints: { ...deadlines, replies: topic.assignment?.requiredReplies ?? 1 },
    }),
    url: TRUTH_ORIGIN + topicPath(topic),
    group: group && { id: group.id, rootTopicId: root?.id ?? id },
    assignmentId: topic.assignment?.id ?? null,
    anonymous: topic.anonymous !== null,
    audience: {
      rules: trueGrants(topic),
      closed: topic.locked || !!root?.locked,
      postFirst: topic.postFirst,
      ...(!open && !isThreaded(topic) && { unthreaded: true }),
    },
  };
}

/** Anything narrower than a whole course or group is spelled out student by student. */
function trueGrants(topic: SimTopic): AudienceRule[] {
  const { course, assigning, group, sectionIds } = topic;
  const modules = modulesHolding(topic);
  const plain =
    sectionIds === null &&
    !assigning.onlyVisibleToOverrides &&
    [assigning, ...modules].every(({ overrides }) => overrides.length === 0) &&
    modules.every(
      (each) =>
        each.published && !each.sequential && !each.unlockAt && !each.prerequisiteIds.length,
    );
  if (plain && topic.published) {
    const to: AudienceRule['to'] = group ? { kind: 'group', id: group.id } : { kind: 'everyone' };
    return [{ to, opensAt: assigning.unlockAt, closesAt: assigning.lockAt }];
  }
  const assigned = idsWithRole(course, 'student').flatMap((id) => {
    const dates = topicDatesFor(topic, id);
    return dates && isReached(topic, id)
      ? { id, opensAt: dates.unlockAt, closesAt: dates.lockAt }
      : [];
  });
  return groups(
    assigned,
    ({ opensAt }) => opensAt,
    ({ closesAt }) => closesAt,
  ).flatMap(([opensAt, byClose]) =>
    byClose.map(([closesAt, rows]): AudienceRule => {
      return { to: { kind: 'students', ids: rows.map(({ id }) => id) }, opensAt, closesAt };
    }),
  );
}

export function truePosts(topic: SimTopic): Post[] {
  if (topic.anonymous) return [];
  const { id: topicId, authorId, createdAt, text } = topic;
  const openingId = isOpenedByStudent(topic) ? openingPostId(topicId) : null;
  const posts = new Map<Id, Post>();
  if (openingId) {
    const place = { id: openingId, topicId, threadId: openingId, parentId: null };
    posts.set(openingId, { ...place, authorId, createdAt, text, mentionIds: [], deleted: false });
  }
  for (const entry of topic.entries.values()) {
    const { id } = entry;
    // The Test Student is nobody, so their entry is a blank that only keeps its replies in place.
    const rows = entry.authorId === null ? [] : enrolmentsOf(topic.course, entry.authorId);
    const deleted = entry.deleted || rows.some(({ role }) => role === 'test-student');
    const parentId = entry.answeredId ?? entry.parentId ?? openingId;
    posts.set(id, {
      id,
      topicId,
      threadId: posts.get(parentId ?? id)?.threadId ?? id,
      parentId,
      authorId: deleted ? null : entry.authorId,
      createdAt: entry.createdAt,
      text: deleted ? '' : entry.text,
      mentionIds: deleted ? [] : [...entry.mentionIds],
      deleted,
    });
  }
  return [...posts.values()];
}

export function trueLikes({ anonymous, entries }: SimTopic): CourseEvent[] {
  if (anonymous) return [];
  return [...entries.values()].flatMap(({ id, authorId, deleted, likes }) =>
    deleted || authorId === null
      ? []
      : likes.map(({ at }) => ({ actorId: authorId, action: 'get_like', at, assetId: id })),
  );
}
