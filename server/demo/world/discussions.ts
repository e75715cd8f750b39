import type { Id } from '../../course/record.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { assignedToEveryone } from './assigning.ts';
import { addAssignment, submissionOf } from './coursework.ts';
import { groupsInSet } from './roster.ts';
import type { Assigning, SimEntry, SimCourse, SimTopic } from './types.ts';
import { newId, required, userOf } from './world.ts';

/** `graded` gives it an assignment, and `groupSetId` gives each group a topic under it. */
export function addTopic(
  course: SimCourse,
  title: string,
  { graded = false, ...details }: Partial<SimTopic> & { graded?: boolean } = {},
): SimTopic {
  const topic: SimTopic = {
    course,
    id: newId(course.world),
    title,
    text: '',
    authorId: null,
    createdAt: course.world.clock.now(),
    published: true,
    locked: false,
    announcement: false,
    anonymous: null,
    postFirst: false,
    threaded: true,
    sectionIds: null,
    assigning: assignedToEveryone(),
    assignment: null,
    groupSetId: null,
    children: [],
    root: null,
    group: null,
    lastReplyAt: null,
    entries: new Map(),
    version: 0,
    embeds: [],
    ...details,
  };
  course.topics.set(topic.id, topic);
  const { assigning, createdAt, published, groupSetId } = topic;
  if (graded) {
    const shared = { assigning, createdAt, published, groupSetId };
    topic.assignment = addAssignment(course, title, {
      ...shared,
      submissionType: 'discussion_topic',
    });
  }
  topic.children = groupsInSet(course, groupSetId).map((group) => {
    const id = newId(course.world);
    const own = { id, title: `${title} - ${group.name}`, entries: new Map(), children: [] };
    const child: SimTopic = { ...topic, ...own, root: topic, group };
    course.topics.set(id, child);
    return child;
  });
  return topic;
}

type AudienceChange = Partial<
  Assigning & Pick<SimTopic, 'published' | 'locked' | 'postFirst' | 'sectionIds'>
>;

/** As in Canvas, a change to a root reaches its groups' topics and its assignment. */
export function changeAudience(topic: SimTopic, change: AudienceChange): void {
  const {
    published = topic.published,
    locked = topic.locked,
    postFirst = topic.postFirst,
    sectionIds = topic.sectionIds,
    ...assigning
  } = change;
  Object.assign(topic.assigning, assigning);
  topic.locked = locked;
  for (const each of [topic, ...topic.children]) {
    Object.assign(each, { published, postFirst, sectionIds });
  }
  const updatedAt = topic.course.world.clock.now();
  if (topic.assignment) Object.assign(topic.assignment, { published, updatedAt });
}

export function deleteTopic(topic: SimTopic): void {
  const { course } = topic;
  for (const { id } of [topic, ...topic.children]) course.topics.delete(id);
  if (!topic.root) course.assignments = course.assignments.filter((a) => a !== topic.assignment);
}

interface NewEntry {
  authorId: Id | null;
  text: string;
  html?: string;
  parentId?: Id | null;
  /** Each is written as `@Name` before the text. */
  mentionIds?: Id[];
  at?: Time;
}

export function post(topic: SimTopic, details: NewEntry): SimEntry {
  const { world } = topic.course;
  const {
    authorId,
    text,
    html,
    parentId = null,
    mentionIds = [],
    at = world.clock.now(),
  } = details;
  const parent = parentId === null ? null : entryOf(topic, parentId);
  const entry: SimEntry = {
    id: newId(world),
    parentId: topic.threaded ? parentId : (parent?.parentId ?? parentId),
    authorId,
    text: mentionIds.map((id) => `@${userOf(world, id).name} `).join('') + text,
    html,
    mentionIds,
    createdAt: at,
    updatedAt: at,
    editorId: null,
    deleted: false,
    likes: [],
  };
  topic.entries.set(entry.id, entry);
  topic.version += 1;
  // Canvas moves this marker at most once a minute, and never for an edit or a deletion.
  if (topic.lastReplyAt === null || at > topic.lastReplyAt + MINUTE) topic.lastReplyAt = at;
  if (topic.assignment && authorId !== null) {
    submissionOf(topic.assignment, authorId).submittedAt ??= at;
  }
  return entry;
}

/**
 * A press of an entry's Reply button. Canvas stores a reply to a third-level entry beside it, and
 * begins the text with a mention of its author.
 */
export function reply(topic: SimTopic, answeredId: Id, details: NewEntry): SimEntry {
  const { parentId, authorId } = entryOf(topic, answeredId);
  const isDeep = parentId !== null && entryOf(topic, parentId).parentId !== null;
  if (!isDeep) return post(topic, { ...details, parentId: answeredId });
  const mentionIds = [...(authorId === null ? [] : [authorId]), ...(details.mentionIds ?? [])];
  return Object.assign(post(topic, { ...details, parentId, mentionIds }), { answeredId });
}

function entryOf(topic: SimTopic, id: Id): SimEntry {
  return required(topic.entries.get(id), `entry ${id}`);
}

function changeEntry(topic: SimTopic, id: Id, change: Partial<SimEntry>): void {
  const entry = entryOf(topic, id);
  Object.assign(entry, change, {
    editorId: entry.authorId,
    updatedAt: topic.course.world.clock.now(),
  });
  topic.version += 1;
}

export function editEntry(topic: SimTopic, id: Id, text: string): void {
  changeEntry(topic, id, { text, html: undefined, mentionIds: [] });
}

export function deleteEntry(topic: SimTopic, id: Id): void {
  changeEntry(topic, id, { deleted: true });
}

export function like(
  topic: SimTopic,
  id: Id,
  userId: Id,
  at = topic.course.world.clock.now(),
): void {
  const { likes } = entryOf(topic, id);
  if (likes.some((given) => given.userId === userId)) return;
  likes.push({ userId, at });
  topic.version += 1;
}
