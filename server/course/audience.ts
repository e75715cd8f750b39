import type { CourseOutline, CoursePart } from './course.ts';
import { groupIdsOf } from './groups.ts';
import { memo } from './memo.ts';
import { isEnrolled, peopleById } from './people.ts';
import type { Audience, AudienceRule, Id, Person, Post, Topic } from './record.ts';
import { openingPostId } from './threads.ts';
import { HOUR } from './time.ts';
import type { Time } from './time.ts';

/** Students are shown nothing from a course that was last read longer ago than this. */
export const AUDIENCE_LIFETIME = 3 * HOUR;

/** `prompt`: under post-first they may post, but see no replies until they have. */
export type Access = 'none' | 'prompt' | 'read' | 'reply';

/**
 * What Canvas lets a student do in a topic at `now`, as last read. Every offer and quotation asks
 * here. A page first has Canvas confirm the topic, through `actions/published/confirm.ts`.
 */
export function accessTo(course: CoursePart, topic: Topic, studentId: Id, now: Time): Access {
  const access = accessOncePosted(course, topic, studentId, now);
  if (!topic.audience.postFirst || postersOf(course.posts).get(topic.id)?.has(studentId))
    return access;
  return access === 'reply' ? 'prompt' : 'none';
}

/** The same for a student who is known to have met any post-first rule. It needs no posts. */
export function accessOncePosted(
  course: CourseOutline,
  topic: Topic,
  studentId: Id,
  now: Time,
): Exclude<Access, 'prompt'> {
  const { audience } = topic;
  if (topic.anonymous || audience.unconfirmed) return 'none';
  const student = peopleById(course).get(studentId);
  if (!student || !isEnrolled(student) || !isTheirCopy(course, topic, studentId)) return 'none';

  let [mayOpen, mayPost] = [false, false];
  for (const rule of audience.rules) {
    if ((rule.opensAt ?? now) > now || !covers(course, rule, student)) continue;
    mayOpen = true;
    mayPost ||= isOpen(audience, rule, now);
  }
  if (!mayOpen) return 'none';
  return mayPost ? 'reply' : 'read';
}

/** False where Canvas draws no Reply button on the topic's posts, so nobody can answer one. */
export function takesThreadedReplies({ audience }: Topic): boolean {
  return !audience.unthreaded;
}

/** Whether anyone at all may answer a post in the topic at `now`. */
export function takesReplies(topic: Topic, now: Time): boolean {
  const { audience } = topic;
  return (
    takesThreadedReplies(topic) &&
    audience.rules.some((rule) => (rule.opensAt ?? now) <= now && isOpen(audience, rule, now))
  );
}

function isOpen({ closed }: Audience, { closesAt }: AudienceRule, now: Time): boolean {
  return !closed && now < (closesAt ?? Infinity);
}

/** Whether the topic had been set for the student by `at`, though it may have closed since. */
export function isAssigned(
  course: CourseOutline,
  topic: Topic,
  student: Person,
  at: Time,
): boolean {
  return (
    isTheirCopy(course, topic, student.id) &&
    topic.audience.rules.some((rule) => (rule.opensAt ?? at) <= at && covers(course, rule, student))
  );
}

/** Whether the student may post in their copy at `now`, by the audience as last read. */
export function isOpenTo(course: CourseOutline, topic: Topic, student: Person, now: Time): boolean {
  const { audience } = topic;
  return audience.rules.some(
    (rule) =>
      (rule.opensAt ?? now) <= now && isOpen(audience, rule, now) && covers(course, rule, student),
  );
}

/** Canvas sends a student who opens a group discussion's root on to their own group's copy. */
function isTheirCopy(course: CourseOutline, { id, group }: Topic, studentId: Id): boolean {
  if (group) return groupIdsOf(course, studentId).includes(group.id);
  const copies = copiesOf(course.topics).get(id);
  return !copies || !groupIdsOf(course, studentId).some((groupId) => copies.has(groupId));
}

function covers(course: CourseOutline, { to }: AudienceRule, student: Person): boolean {
  switch (to.kind) {
    case 'everyone':
      return true;
    case 'section':
      return student.sectionIds.includes(to.id);
    case 'group':
      return groupIdsOf(course, student.id).includes(to.id);
    case 'students':
      return setOf(to.ids).has(student.id);
  }
}

const setOf = memo((ids: Id[]): Set<Id> => new Set(ids));

/** For each root of a group discussion, the groups that have a copy. */
const copiesOf = memo((topics: Topic[]): Map<Id, Set<Id | null>> => {
  const copies = new Map<Id, Set<Id | null>>();
  for (const { group } of topics) if (group) addTo(copies, group.rootTopicId, group.id);
  return copies;
});

/** By topic. Only an entry lifts post-first: having opened the topic does not. */
const postersOf = memo((posts: Post[]): Map<Id, Set<Id>> => {
  const posters = new Map<Id, Set<Id>>();
  for (const { id, topicId, authorId } of posts) {
    if (authorId !== null && id !== openingPostId(topicId)) addTo(posters, topicId, authorId);
  }
  return posters;
});

function addTo<T>(sets: Map<Id, Set<T>>, key: Id, value: T): void {
  sets.set(key, (sets.get(key) ?? new Set<T>()).add(value));
}
