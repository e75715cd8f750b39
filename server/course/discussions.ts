import { group, groups, min, sort } from 'd3-array';
import { isAssigned } from './audience.ts';
import type { CourseOutline } from './course.ts';
import { groupIdsOf } from './groups.ts';
import { memo } from './memo.ts';
import type { Gap, Id, Person, Topic } from './record.ts';
import { discussionIdOf, topicsById } from './threads.ts';
import type { Time } from './time.ts';

/** A prompt that staff set, with its groups' copies. */
export interface Discussion {
  id: Id;
  title: string;
  root: Topic;
  /** The root, and each group's copy. */
  topics: Topic[];
  /** When it first opens to anyone. Null if Canvas gives no date. */
  opensAt: Time | null;
}

/** By id, in order of date. */
const everyDiscussion = memo((all: Topic[]): Map<Id, Discussion> => {
  const prompts = all.filter(({ kind, anonymous }) => kind === 'prompt' && !anonymous);
  const discussions = groups(prompts, discussionIdOf).map(([id, topics]): Discussion => {
    const root = topics.find((topic) => topic.id === id) ?? topics[0]!;
    const rules = topics.flatMap(({ audience }) => audience.rules);
    const isDated = rules.every(({ opensAt }) => opensAt !== null);
    const opensAt = isDated ? (min(rules, (rule) => rule.opensAt) ?? null) : null;
    return { id, title: root.title, root, topics, opensAt };
  });
  const inOrder = sort(discussions, ({ root, opensAt }) => root.dueAt ?? opensAt ?? root.createdAt);
  return new Map(inOrder.map((discussion) => [discussion.id, discussion]));
});

/** Unpublished ones too, in order of due date or else of opening. */
export function allDiscussionsOf(course: CourseOutline): Discussion[] {
  return [...everyDiscussion(course.topics).values()];
}

/** The published ones, those still to open included, in the same order. */
export function plannedDiscussionsOf(course: CourseOutline): Discussion[] {
  const unresolved = gapsBySource(course.gaps).get('audience');
  return allDiscussionsOf(course).filter(
    ({ id, topics }) =>
      !!unresolved?.has(id) || topics.some(({ audience }) => audience.rules.length > 0),
  );
}

/** Those that have opened to someone, in the same order. */
export const discussionsOf = memo((course: CourseOutline): Discussion[] =>
  plannedDiscussionsOf(course).filter(({ opensAt }) => (opensAt ?? 0) <= course.asOf),
);

/** Of those, the ones that are set for any of these students. */
export function discussionsSetFor(course: CourseOutline, students: Person[]): Discussion[] {
  return discussionsOf(course).filter((discussion) =>
    students.some((student) => topicFor(course, discussion, student)),
  );
}

/** By the id of its root or of any copy. */
export function discussionOf(course: CourseOutline, topicId: Id): Discussion | undefined {
  const topic = topicsById(course).get(topicId);
  return everyDiscussion(course.topics).get(topic ? discussionIdOf(topic) : topicId);
}

const topicsByGroup = memo(
  ({ topics }: Discussion) => new Map(topics.map((topic) => [topic.group?.id ?? null, topic])),
);

/** The copy in which the student takes part. Undefined if it has not been set for them. */
export function topicFor(
  course: CourseOutline,
  discussion: Discussion,
  student: Person,
): Topic | undefined {
  for (const groupId of groupIdsOf(course, student.id)) {
    const topic = topicsByGroup(discussion).get(groupId);
    if (topic && isAssigned(course, topic, student, course.asOf)) return topic;
  }
  return undefined;
}

const gapsBySource = memo((gaps: Gap[]) =>
  group(
    gaps,
    ({ source }) => source,
    ({ topicId }) => topicId,
  ),
);

/** It may hold posts that Kith has not seen, so silence there says nothing. */
export function isUnread({ gaps }: CourseOutline, topic: Topic): boolean {
  const unread = gapsBySource(gaps).get('topic');
  return (
    topic.anonymous || (!!unread && (unread.has(topic.id) || unread.has(discussionIdOf(topic))))
  );
}
