import { expect, test } from '@jest/globals';
import { accessTo } from '../../server/course/audience.ts';
import { studentsOf } from '../../server/course/people.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { mayOpen } from '../../server/demo/world/access.ts';
import { assignedToEveryone, override } from '../../server/demo/world/assigning.ts';
import { addTopic } from '../../server/demo/world/discussions.ts';
import { addGroupSet, addSection, enrol, idsWithRole } from '../../server/demo/world/roster.ts';
import { addUser } from '../../server/demo/world/world.ts';
import { NOW, useSimulator } from './school.ts';
import { courseFrom } from './truth.ts';

const open = useSimulator();

test("a student counts, and is offered threads, only within their own or their section's dates", async () => {
  const { course, world, sync } = open();
  const topic = addTopic(course, 'For all');
  const join = (startAt, endAt, own = {}) => {
    const sectionId = addSection(course, 'Dated');
    course.sections.at(-1)!.dates = { startAt, endAt };
    const details = { sectionId, createdAt: NOW - 9 * WEEK, ...own };
    return enrol(course, addUser(world, 'Dee Dated').id, 'student', details).userId;
  };
  course.endAt = NOW + 9 * WEEK;
  const late = join(NOW - DAY, NOW + 9 * WEEK);
  const coming = join(NOW + HOUR, NOW + 9 * WEEK);
  const over = join(NOW - 3 * WEEK, NOW - WEEK);
  const extended = join(NOW - 3 * WEEK, NOW - WEEK, {
    dates: { startAt: NOW - 2 * WEEK, endAt: NOW + WEEK },
  });
  const enrolmentsAfter = async (depth) => {
    const read = courseFrom((await sync(depth)).facts, world.clock.now());
    const kept = read.topics.find(({ id }) => id === topic.id)!;
    return [late, coming, over, extended].map((studentId) => {
      expect(accessTo(read, kept, studentId, read.asOf) !== 'none').toBe(mayOpen(topic, studentId));
      return read.people.find(({ id }) => id === studentId)?.enrolments;
    });
  };

  expect(await enrolmentsAfter('full')).toEqual([
    [{ from: NOW - DAY, to: null }],
    undefined,
    [{ from: NOW - 3 * WEEK, to: NOW - WEEK }],
    [{ from: NOW - 2 * WEEK, to: null }],
  ]);
  world.clock.advance(2 * HOUR);
  expect((await enrolmentsAfter('routine'))[1]).toEqual([{ from: NOW + HOUR, to: null }]);
});

test('a class whose sections have all ended keeps its students', async () => {
  const { course, sync } = open();
  const count = idsWithRole(course, 'student').length;
  course.sections.forEach((section, index) => {
    section.dates = { startAt: NOW - 9 * WEEK, endAt: NOW - (index + 1) * DAY };
  });
  expect(studentsOf(courseFrom((await sync('full')).facts, NOW))).toHaveLength(count);
});

test("a discussion with checkpoints is due at each student's own last checkpoint", async () => {
  const { course, world, sync } = open();
  const [ann, bob, cy] = idsWithRole(course, 'student') as [string, string, string];
  const [tag] = addGroupSet(course, 'Time', { More: [bob] }, { tags: true }).groups;
  const topic = addTopic(course, 'Two steps', { graded: true });
  const extension = override(course, { kind: 'students', ids: [ann] }, { dueAt: NOW + 9 * DAY });
  const overrides = [
    extension,
    override(course, { kind: 'group', id: tag!.id }, { dueAt: NOW + 5 * DAY }),
  ];
  topic.assignment!.checkpoints = [
    assignedToEveryone({ dueAt: NOW + DAY }),
    { ...assignedToEveryone({ dueAt: NOW + 3 * DAY }), overrides },
  ];
  const daysLeft = async (depth) => {
    const { topics, duties } = (await sync(depth)).facts;
    const own = duties.filter(({ assignmentId }) => assignmentId === topic.assignment!.id);
    return [
      topics.find(({ id }) => id === topic.id),
      ...[ann, bob, cy].map((id) => own.find(({ studentId }) => studentId === id)),
    ].map((each) => (each!.dueAt! - NOW) / DAY);
  };

  expect(await daysLeft('full')).toEqual([3, 9, 5, 3]);
  extension.target = { kind: 'students', ids: [cy] };
  world.clock.advance(HOUR);
  expect(await daysLeft('routine')).toEqual([3, 3, 5, 9]);
});
