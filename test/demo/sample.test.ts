import { describe, expect, test } from '@jest/globals';
import { courseAt } from '../../server/course/course.ts';
import { exchangesByStudent, exchangesOf } from '../../server/course/exchanges.ts';
import { isWaiting } from '../../server/course/answers.ts';
import { studentsOf } from '../../server/course/people.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { worldFromForum } from '../../server/demo/forum.ts';
import { generateRecord, generateWorld } from '../../server/demo/sample/generate.ts';
import { groundTruth } from '../../server/demo/truth/ground-truth.ts';
import { mayOpen, mayRead, mayReply } from '../../server/demo/world/access.ts';
import { copyCourse } from '../../server/demo/world/copy-course.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';

const now = Date.parse('2026-03-13T18:00:00Z');

test('a seed gives one course, and another seed another', () => {
  const postsOf = (seed) => generateRecord({ now, seed, students: 20 }).record.posts;
  expect(postsOf(3)).toEqual(postsOf(3));
  expect(postsOf(4)).not.toEqual(postsOf(3));
});

test.each([0, 1, 2, 3, 4, 5, 6])('%i days on, a prompt is open with posts waiting', (days) => {
  const at = now + days * (DAY + 3 * HOUR);
  const { record } = generateRecord({ now: at, weeks: 3 });
  const course = courseAt(record, at);
  const current = [...threadsOf(course).values()].filter(({ topic }) => topic.dueAt > at);

  expect(current.length).toBeGreaterThan(30);
  expect(current.filter((thread) => isWaiting(course, thread, course.asOf)).length).toBeGreaterThan(
    3,
  );
  expect([course.posts.length, course.events.length]).toEqual([
    record.posts.length,
    record.events.length,
  ]);
});

test.each([1, 2, 3])('planted students behave as stated (seed %i)', (seed) => {
  const { record, planted } = generateRecord({ now, seed, groupWeeks: 'all', silentGroup: true });
  const course = courseAt(record, now);
  const groupTopicIds = new Set(course.topics.filter(({ group }) => group).map(({ id }) => id));
  expect(new Set(planted.map(({ kind }) => kind)).size).toBe(8);

  for (const { kind, studentId, from, partnerId } of planted) {
    const posts = course.posts.filter(({ authorId }) => authorId === studentId);
    const since = posts.filter(({ createdAt }) => createdAt >= from);
    const exchanges = exchangesByStudent(course).get(studentId);
    const breaches = {
      absent: posts,
      fading: since,
      dropped: since,
      'late-joiner': posts.filter(({ createdAt }) => createdAt < from),
      'silent-group': since.filter(({ topicId }) => groupTopicIds.has(topicId)),
      unanswered: exchanges.filter(({ toId }) => toId === studentId),
      'answers-nobody': exchanges.filter(({ fromId }) => fromId === studentId),
      dependent: exchanges.filter(({ fromId, toId }) => ![fromId, toId].includes(partnerId)),
    };
    expect({ kind, breaches: breaches[kind] }).toEqual({ kind, breaches: [] });
    expect(posts.length > 0).toBe(kind !== 'absent');
  }
});

describe('who may see a topic', () => {
  const { course } = generateWorld({ now, students: 24, weeks: 2, everyFeature: true });
  const studentIds = idsWithRole(course, 'student');
  const count = (title, may) => {
    const topic = [...course.topics.values()].find((each) => each.title === title);
    return studentIds.filter((id) => may(topic, id)).length;
  };
  const all = studentIds.length;

  test.each([
    ['A draft', 0, 0, 0],
    ['Not yet open', 0, 0, 0],
    ['In a draft module', 0, 0, 0],
    ['On a mastery path', 0, 0, 0],
    ['For a few students', 4, 4, 4],
    ['For a tag', 5, 5, 5],
    ['In a module with a prerequisite', 6, 6, 6],
    ['The second step', 3, 3, 3],
    ['For all but two', all - 2, all - 2, all - 2],
    ['Post before you read', all, 3, 3],
    ['Closed for comments', all, all, 0],
    ['Past its lock date', all, all, 0],
  ])('%s: %i open it, %i read it, %i reply', (title, ...expected) => {
    expect([mayOpen, mayRead, mayReply].map((may) => count(title, may))).toEqual(expected);
  });
});

test('a course copy has the prompts, and no students or posts', () => {
  const world = generateWorld({ now, students: 10, weeks: 2 });
  const { people, topics, posts } = groundTruth(world, copyCourse(world.course));
  expect(people.map(({ id }) => id)).toEqual([world.cast.teacher]);
  expect(topics.map(({ title }) => title)).toContain('Introduce yourself');
  expect(posts).toEqual([]);
});

test('a forum is served as it stood, moved up to now', () => {
  const { record } = generateRecord({ now, students: 12, weeks: 4, coursework: false });
  const posts = record.posts.map((post) => ({ ...post, mentionIds: [] }));
  const forum = courseAt({ ...record, posts }, now - 9 * DAY);
  const world = worldFromForum(forum);
  const served = courseAt({ ...record, ...groundTruth(world) }, world.clock.now());

  expect(served.posts.map(({ text }) => text).sort()).toEqual(
    forum.posts.map(({ text }) => text).sort(),
  );
  expect(exchangesOf(served)).toHaveLength(exchangesOf(forum).length);
  const outline = (course) => [course.topics.map(({ kind }) => kind), studentsOf(course).length];
  expect(outline(served)).toEqual(outline(forum));
  const ageOfLast = ({ asOf, posts }) => asOf - posts.at(-1).createdAt;
  expect(Math.abs(ageOfLast(served) - ageOfLast(forum))).toBeLessThan(HOUR);
});
