// What a sync writes, and what a back-up taken meanwhile is worth.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { post } from '../../server/demo/world/discussions.ts';
import { Courses } from '../../server/store/courses.ts';
import { Jobs } from '../../server/store/jobs.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { requestWork } from '../../server/store/work.ts';
import { startStack } from '../support/stack.ts';
import { dumpDatabase, restoreDatabase } from './dump.ts';

let stack, teacher, topic;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 20, weeks: 5, plantedShare: 0.25 } });
  teacher = await stack.connect();
  const student = await stack.launch(stack.ordinaryIds[0]);
  await student.post('/student/notes', { formKey: randomUUID(), text: 'I want to teach.' });
  await stack.sync('routine');
  topic = [...stack.course.topics.values()].findLast(
    ({ entries, anonymous }) => entries.size > 5 && !anonymous,
  );
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

/** How many documents of each collection were written by what `act` sets off. */
async function writtenBy(act) {
  await Courses.updateMany({}, { 'generation.scoreBy': Date.now() + 60_000 });
  const { work } = await act();
  const written = Object.entries(await dumpDatabase()).map(([name, rows]) => [
    name.replace('rebuildable.', ''),
    rows.filter(({ epoch }) => epoch === work.epoch).length,
  ]);
  return Object.fromEntries(written.filter(([, count]) => count > 0));
}

test('a sync that finds nothing new writes only when it checked, and scores nothing', async () => {
  const before = (await stack.stored()).generation;
  expect(await writtenBy(() => stack.sync('routine'))).toEqual({ checks: 1, contents: 1 });
  const after = (await stack.stored()).generation;
  expect(after.syncedAt).toBeGreaterThan(before.syncedAt);
  expect([after.scoredAt, after.changedAt]).toEqual([before.scoredAt, before.changedAt]);
});

test('results are made again once their time is up, though nothing happened', async () => {
  await Courses.updateMany({}, { 'generation.scoreBy': Date.now() });
  const { generation } = await stack.sync('routine');
  expect(generation.scoredAt).toBe(generation.syncedAt);
  expect(generation.scoreBy).toBeGreaterThan(generation.scoredAt);
});

test('a new post writes one document of posts, and a rescore writes no fact', async () => {
  post(topic, { authorId: stack.ordinaryIds[1], text: 'One more thought' });
  const written = await writtenBy(() => stack.sync('routine'));
  expect([written.posts, written.topics, written.people]).toEqual([1, undefined, undefined]);
  expect(written.summaries).toBeGreaterThan(0);
  const rescored = await writtenBy(() => stack.sync('rescore'));
  expect(Object.keys(rescored).filter((name) => /posts|topics|people|duties/.test(name))).toEqual(
    [],
  );
});

test("a note writes only goals and cards, and they are what the whole class's rescore gives", async () => {
  const student = await stack.launch(stack.ordinaryIds[3]);
  await stack.sync('full');
  const written = await writtenBy(async () => {
    const text = 'My goal is to learn how cities plan for heat.';
    await student.post('/student/notes', { formKey: randomUUID(), text });
    await requestWork((await stack.stored()).key, 'rescore', { cardsOnly: true });
    await stack.settled();
    return stack.stored();
  });
  expect(written.details).toBeGreaterThan(0);
  expect(written.details).toBeLessThan(20);
  expect(await writtenBy(() => stack.sync('rescore'))).toEqual({ contents: 1 });
});

test('a back-up that copies each collection before or after a publication keeps all that cannot be rebuilt', async () => {
  const before = await dumpDatabase();
  // A visit that Canvas has since forgotten.
  for (const { visits } of before.attendance) visits?.unshift(1);
  await restoreDatabase(before);
  post(topic, { authorId: stack.ordinaryIds[2], text: 'Posted during the back-up' });
  await stack.sync('full');
  const after = await dumpDatabase();
  const names = Object.keys(after);
  const lasting = ['goalNotes', 'attendance', 'events', 'flagEpisodes', 'cardViews'];
  const withoutIds = (rows) => rows.map(({ _id, epoch, clearedAt, ...row }) => row);

  for (const [index, early] of fc.sample(fc.subarray(names), { seed: 3, numRuns: 4 }).entries()) {
    const isEarly = (name) => (name === 'courses' ? index % 2 === 0 : early.includes(name));
    const mixed = Object.fromEntries(names.map((n) => [n, (isEarly(n) ? before : after)[n]]));
    await restoreDatabase({ ...mixed, [Jobs.collection.name]: [] });
    // Reading it must clear nothing.
    expect((await teacher.get('/everyone')).status).toBe(200);
    await stack.settled();
    const { course, results } = await loadCourse(await stack.sync('routine'));

    const restored = await dumpDatabase();
    for (const name of lasting)
      expect(withoutIds(restored[name])).toEqual(expect.arrayContaining(withoutIds(before[name])));
    expect(course.posts.at(-1).text).toBe('Posted during the back-up');
    expect(results.size).toBe(before['rebuildable.summaries'].length);
  }
});
