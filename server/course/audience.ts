import type { CoursePart } from './course.ts';
import { memo } from './memo.ts';
import { isEnrolled, peopleById } from './people.ts';
import type { Audience, AudienceRule, Id, Person, Topic } from './record.ts';
import { openingPostId } from './threads.ts';
import { HOUR } from './time.ts';
import type { Time } from './time.ts';

/** An audience checked longer ago than this is unknown, so a dead token keeps nothing on show. */
export const AUDIENCE_LIFETIME = 3 * HOUR;

/** `prompt`: under post-first they may post, but see no replies until they have. */
export type Access = 'none' | 'prompt' | 'read' | 'reply';

/** What Canvas lets a student do in a topic at `now`. Every offer and quotation asks here. */
export function accessTo(course: CoursePart, topic: Topic, studentId: Id, now: Time): Access {
  const { audience } = topic;
  if (topic.anonymous || now - (audience.checkedAt ?? now) > AUDIENCE_LIFETIME) return 'none';
  const { people, posters } = lookUpsOf(course);
  const student = people.get(studentId);
  if (!student || !isEnrolled(student) || !isTheirCopy(course, topic, studentId)) return 'none';

  let [mayOpen, mayPost] = [false, false];
  for (const rule of audience.rules) {
    if ((rule.opensAt ?? now) > now || !covers(course, rule, student)) continue;
    mayOpen = true;
    mayPost ||= isOpen(audience, rule, now);
  }
  if (!mayOpen) return 'none';
  if (audience.postFirst && !posters.get(topic.id)?.has(studentId)) {
    return mayPost ? 'prompt' : 'none';
  }
  return mayPost ? 'reply' : 'read';
}

/** Whether anyone at all may reply in the topic at `now`. */
export function takesReplies({ audience }: Topic, now: Time): boolean {
  return audience.rules.some((rule) => (rule.opensAt ?? now) <= now && isOpen(audience, rule, now));
}

function isOpen({ closed }: Audience, { closesAt }: AudienceRule, now: Time): boolean {
  return !closed && now < (closesAt ?? Infinity);
}

/** Whether the topic had been set for the student by `at`, though it may have closed since. */
export function isAssigned(course: CoursePart, topic: Topic, student: Person, at: Time): boolean {
  return (
    isTheirCopy(course, topic, student.id) &&
    topic.audience.rules.some((rule) => (rule.opensAt ?? at) <= at && covers(course, rule, student))
  );
}

/** Canvas sends a student who opens a group discussion's root on to their own group's copy. */
function isTheirCopy(course: CoursePart, { id, group }: Topic, studentId: Id): boolean {
  const { members, redirected } = lookUpsOf(course);
  return group ? !!members.get(group.id)?.has(studentId) : !redirected.get(id)?.has(studentId);
}

function covers(course: CoursePart, { to }: AudienceRule, student: Person): boolean {
  switch (to.kind) {
    case 'everyone':
      return true;
    case 'section':
      return student.sectionIds.includes(to.id);
    case 'group':
      return !!lookUpsOf(course).members.get(to.id)?.has(student.id);
    case 'students':
      return setOf(to.ids).has(student.id);
  }
}

const setOf = memo((ids: Id[]): Set<Id> => new Set(ids));

const lookUpsOf = memo((course: CoursePart) => {
  const members = new Map(course.groups.map((group) => [group.id, setOf(group.memberIds)]));
  const add = (byTopic: Map<Id, Set<Id>>, topicId: Id, studentId: Id): void => {
    byTopic.set(topicId, (byTopic.get(topicId) ?? new Set<Id>()).add(studentId));
  };

  const redirected = new Map<Id, Set<Id>>();
  for (const { group } of course.topics) {
    if (!group) continue;
    for (const id of members.get(group.id) ?? []) add(redirected, group.rootTopicId, id);
  }

  // Only an entry lifts post-first: having opened the topic does not.
  const posters = new Map<Id, Set<Id>>();
  for (const { id, topicId, authorId } of course.posts) {
    if (authorId !== null && id !== openingPostId(topicId)) add(posters, topicId, authorId);
  }
  return { people: peopleById(course), members, redirected, posters };
});
