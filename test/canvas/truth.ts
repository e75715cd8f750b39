import { expect } from '@jest/globals';
import { rollup } from 'd3-array';
import { accessTo } from '../../server/course/audience.ts';
import { courseAt } from '../../server/course/course.ts';
import type { CoursePart } from '../../server/course/course.ts';
import { isEnrolled } from '../../server/course/people.ts';
import { emptyRecord } from '../../server/course/record.ts';
import type { CourseFacts } from '../../server/course/record.ts';
import { groundTruth } from '../../server/demo/truth/ground-truth.ts';
import { mayPost, mayRead, mayReply } from '../../server/demo/world/access.ts';
import type { SimCourse } from '../../server/demo/world/types.ts';

export const courseFrom = (facts: CourseFacts, now: number) =>
  courseAt({ ...emptyRecord(), ...facts }, now);

const inOrder = <T>(rows: T[]) =>
  rows
    .map((row) =>
      JSON.stringify(row, (_key, value) =>
        value?.constructor?.name === 'Object'
          ? Object.fromEntries(Object.entries(value).sort())
          : value,
      ),
    )
    .sort();

/**
 * Leaves out what Canvas tells no client: when a like was given or a student dropped, all visits
 * but the last, and the submissions of removed students. Names submissions by their authors.
 */
function comparable(facts: CourseFacts, course: SimCourse) {
  const enrolledIds = new Set(facts.people.filter(isEnrolled).map(({ id }) => id));
  const isRemoved = (id: string) =>
    course.enrolments.get(id)!.every(({ state }) => state === 'deleted');
  const events = facts.events.filter(
    ({ action, actorId, assetId }) =>
      assetId &&
      !(['submit_assignment', 'get_asset_comment'].includes(action) && isRemoved(actorId)),
  );
  const authors = rollup(
    events.filter(({ action }) => action === 'submit_assignment'),
    (rows) => rows.map(({ actorId }) => actorId).sort(),
    ({ assetId }) => assetId,
  );
  return {
    name: facts.name,
    calendar: facts.calendar,
    sections: inOrder(facts.sections),
    people: inOrder(
      facts.people.map(({ id, name, role, sectionIds, enrolments, visits }) => ({
        ...{ id, name, role, sectionIds: sectionIds.toSorted(), enrolled: enrolledIds.has(id) },
        joinedAt: enrolments[0]!.from,
        lastVisit: role === 'student' ? visits!.at(-1) : null,
      })),
    ),
    groups: inOrder(
      facts.groups.map((group) => ({ ...group, memberIds: group.memberIds.toSorted() })),
    ),
    topics: inOrder(
      facts.topics.map(({ url, dueAt, audience: { closed, postFirst, unthreaded }, ...topic }) => ({
        ...{ ...topic, closed, postFirst, unthreaded, path: new URL(url!).pathname },
        // With overrides the simulator gives the base date, and Kith that of most students.
        dueAt: course.topics.get(topic.id)!.assigning.overrides.length === 0 ? dueAt : null,
        text: topic.anonymous ? '' : topic.text,
      })),
    ),
    posts: inOrder(facts.posts),
    events: inOrder(
      events.flatMap((event) => {
        if (event.action === 'get_like') return { ...event, at: 0 };
        if (event.action === 'edit_page') return event;
        const work = authors.get(event.assetId);
        return work ? { ...event, assetId: `${event.assetId!.split('-')[1]} by ${work}` } : [];
      }),
    ),
    assignments: inOrder(facts.assignments),
    duties: inOrder(facts.duties.filter(({ studentId }) => enrolledIds.has(studentId))),
    gaps: [
      ...new Set(
        facts.gaps
          .filter(({ topicId }) => !topicId || course.topics.get(topicId)!.published)
          .map(({ source, topicId }) => `${source} ${topicId}`),
      ),
    ].sort(),
  };
}

/** What the simulator itself lets the student do. */
export function trueAccess(course: SimCourse, topicId: string, studentId: string) {
  const topic = course.topics.get(topicId)!;
  // Kith offers nothing anonymous, and a group's own copy of a discussion in place of its root.
  if (topic.anonymous || topic.children.some(({ group }) => group!.memberIds.has(studentId)))
    return 'none';
  const hasEntry = [...topic.entries.values()].some(({ authorId }) => authorId === studentId);
  if (mayRead(topic, studentId) && (!topic.postFirst || hasEntry))
    return mayReply(topic, studentId) ? 'reply' : 'read';
  return mayPost(topic, studentId) ? 'prompt' : 'none';
}

/** Each student and topic on which Kith and the simulator disagree: after a page's check, if given. */
export function disagreements(
  facts: CourseFacts,
  course: SimCourse,
  confirmed?: Map<string, CoursePart>,
) {
  const now = course.world.clock.now();
  const read = courseFrom(facts, now);
  const students = facts.people.filter(({ role }) => role === 'student');
  return read.topics.flatMap((topic) =>
    students.flatMap(({ id }) => {
      const isKept = confirmed?.get(id)!.topics.some((each) => each.id === topic.id) ?? true;
      const kith = isKept ? accessTo(read, topic, id, now) : 'none';
      const canvas = course.topics.has(topic.id) ? trueAccess(course, topic.id, id) : 'none';
      return kith === canvas ? [] : { title: topic.title, id, kith, canvas };
    }),
  );
}

export function expectGroundTruth(facts: CourseFacts, course: SimCourse) {
  const [read, truth] = [facts, groundTruth(course.world, course)].map((each) =>
    comparable(each, course),
  );
  expect(read).toEqual(truth);
  expect(disagreements(facts, course)).toEqual([]);
}
