import { min } from 'd3-array';
import type { CourseFacts, Gap, Person } from '../../course/record.ts';
import { limitedSectionIds } from '../world/access.ts';
import { STAFF_ROLES } from '../world/roster.ts';
import type { SimEnrolment, SimCourse, World } from '../world/types.ts';
import { firstCourse, userOf } from '../world/world.ts';
import { trueAssignments, trueDuties, trueWorkEvents } from './coursework.ts';
import { discussionsOf, trueLikes, truePosts, trueTopic } from './discussions.ts';

/**
 * What really happened in a course, read straight from the world. It knows what Canvas keeps from
 * any client: every visit, and when each like was given and each student dropped.
 */
export function groundTruth(world: World, course = firstCourse(world)): CourseFacts {
  const topics = discussionsOf(course);
  const { name, timeZone, startAt, endAt } = course;
  return {
    name,
    calendar: { timeZone, startAt, endAt },
    people: [...course.enrolments.values()].flatMap((rows) => truePerson(course, rows)),
    sections: course.sections.map((section) => ({ ...section })),
    groups: course.groupSets
      .flatMap(({ tags, groups }) => (tags ? [] : groups))
      .map((group) => ({ ...group, memberIds: [...group.memberIds] })),
    topics: topics.map(trueTopic),
    posts: topics.flatMap(truePosts),
    events: [...topics.flatMap(trueLikes), ...trueWorkEvents(course)],
    assignments: trueAssignments(course),
    duties: trueDuties(course),
    gaps: trueGaps(course),
  };
}

/** Observers, the Test Student and people who never took up their invitation are nobody. */
function truePerson(course: SimCourse, all: SimEnrolment[]): Person[] {
  const rows = all.filter(
    ({ role, state }) => state !== 'invited' && (role === 'student' || STAFF_ROLES.includes(role)),
  );
  const [first] = rows;
  if (!first) return [];
  const active = rows.filter(({ state }) => state === 'active');
  const teaching = active.filter(({ role }) => role === 'teacher' || role === 'ta');
  const current = active.length > 0 ? active : rows;
  const from = min(rows, ({ createdAt }) => createdAt) ?? first.createdAt;
  return [
    {
      id: first.userId,
      name: userOf(course.world, first.userId).name,
      role: current.every(({ role }) => role === 'student') ? 'student' : 'staff',
      sectionIds: [...new Set(current.map(({ sectionId }) => sectionId))],
      enrolments: [{ from, to: active.length > 0 ? null : first.updatedAt }],
      visits: [...first.visits],
      ...(teaching.length > 0 && { teaches: limitedSectionIds(course, first.userId) ?? 'course' }),
    },
  ];
}

function trueGaps(course: SimCourse): Gap[] {
  const gaps = discussionsOf(course)
    .filter(({ anonymous }) => anonymous !== null)
    .map(({ id, title }): Gap => {
      return { source: 'anonymous-topic', topicId: id, explanation: `"${title}" is anonymous.` };
    });
  for (const { name, peerReviews, published } of course.assignments) {
    if (peerReviews !== 'anonymous' || !published) continue;
    const explanation = `The peer reviews of "${name}" are anonymous.`;
    gaps.push({ source: 'anonymous-reviews', topicId: null, explanation });
  }
  return gaps;
}
