import { derived } from './course.ts';
import type { Course } from './course.ts';
import { isEnrolled, peopleById } from './people.ts';
import type { Grant, Id, Person, Topic } from './record.ts';
import { postsByAuthor } from './threads.ts';
import { HOUR } from './time.ts';
import type { Time } from './time.ts';

/** An audience checked longer ago than this is unknown, so a dead token keeps nothing on show. */
export const AUDIENCE_LIFETIME = 3 * HOUR;

/** `prompt`: under post-first they may post, but see no replies until they have. */
export type Access = 'none' | 'prompt' | 'read' | 'reply';

const membersByGroup = derived(
  (course) => new Map(course.groups.map((group) => [group.id, new Set(group.memberIds)])),
);

/** What Canvas lets a student do in a topic at `now`. Every offer and quotation asks here. */
export function accessTo(course: Course, topic: Topic, studentId: Id, now: Time): Access {
  const { audience, group } = topic;
  const student = peopleById(course).get(studentId);
  if (!student || !isEnrolled(student) || topic.anonymous) return 'none';
  if (audience.checkedAt !== null && now - audience.checkedAt > AUDIENCE_LIFETIME) return 'none';
  if (group && !membersByGroup(course).get(group.id)?.has(studentId)) return 'none';

  const opened = audience.grants.filter(
    (grant) => covers(course, grant, student) && (grant.opensAt ?? now) <= now,
  );
  if (opened.length === 0) return 'none';
  const mayPost = !audience.closed && opened.some((grant) => now < (grant.closesAt ?? Infinity));
  const hasPosted = (): boolean =>
    !!postsByAuthor(course)
      .get(studentId)
      ?.some((post) => post.topicId === topic.id);
  if (audience.postFirst && !hasPosted()) return mayPost ? 'prompt' : 'none';
  return mayPost ? 'reply' : 'read';
}

function covers(course: Course, { to }: Grant, student: Person): boolean {
  switch (to.kind) {
    case 'everyone':
      return true;
    case 'section':
      return student.sectionIds.includes(to.id);
    case 'group':
      return !!membersByGroup(course).get(to.id)?.has(student.id);
    case 'students':
      return to.ids.includes(student.id);
  }
}
