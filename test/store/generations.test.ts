import { randomBytes, randomUUID } from 'node:crypto';
import { beforeEach, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import {
  connectCourse,
  Courses,
  findCourse,
  IDLE,
  noteLaunch,
} from '../../server/store/courses.ts';
import {
  publishGeneration,
  readBlob,
  readGeneration,
  writeBlob,
} from '../../server/store/generations.ts';
import {
  abandonJobs,
  claimCourse,
  releaseCourse,
  renewLease,
  requestWork,
  WORK_LEVELS,
} from '../../server/store/work.ts';
import { useDatabase } from '../support/database.ts';

useDatabase();
beforeEach(() => Courses.deleteMany({}));

async function waitingCourse(work = 'full') {
  const { key } = await noteLaunch({
    schoolId: 's',
    contextId: randomUUID(),
    canvasId: '1',
    name: 'Course',
    staffId: '9',
  });
  await connectCourse(key, '9');
  await requestWork(key, work);
  return key;
}

const publish = async (held, value, students = 1) =>
  publishGeneration(held, {
    blobs: { reading: await writeBlob(held, value) },
    ...{ syncedAt: 0, routineAt: 0, fullAt: 0, students, endAt: null, timeZone: 'UTC' },
  });
const read = (stored) =>
  readGeneration(stored, async ({ blobs }) => (await readBlob(blobs.reading)).value);
const release = (held) =>
  releaseCourse(held, { done: true, dueAt: Date.now() + 60_000, sync: IDLE });
const killWorker = (key) => Courses.updateOne({ key }, { 'work.leaseUntil': Date.now() - 1 });
const partsOf = (courseKey) =>
  mongoose.connection.collection('parts').find({ courseKey }).toArray();

test('of many workers, one gets the course', async () => {
  await waitingCourse();
  const claims = await Promise.all(Array.from({ length: 8 }, () => claimCourse('small')));
  expect(claims.filter(Boolean)).toHaveLength(1);
});

test("a dead worker's work is taken over, and it publishes nothing if it wakes", async () => {
  const key = await waitingCourse();
  const late = await claimCourse('small');
  await killWorker(key);
  const next = await claimCourse('small');
  expect(WORK_LEVELS[next.work.taken]).toBe('full');

  expect(await publish(next, 'new')).toBe(true);
  expect(await renewLease(late)).toBe(false);
  expect(await publish(late, 'old')).toBe(false);
  expect(await release(late)).toBe(false);
  expect(await read(await findCourse(key))).toBe('new');
  expect(await partsOf(key)).toHaveLength(1);
});

test('an abandoned job publishes nothing, and its course is due at once', async () => {
  const key = await waitingCourse();
  const held = await claimCourse('small');
  await abandonJobs({ schoolId: 's' });
  expect(await publish(held, 'stale')).toBe(false);
  expect((await claimCourse('small')).key).toBe(key);
});

test('a request made during a job is not lost', async () => {
  const key = await waitingCourse();
  const held = await claimCourse('small');
  await requestWork(key, 'rescore');
  expect(await claimCourse('small')).toBeNull();
  await release(held);
  expect(WORK_LEVELS[(await claimCourse('small')).work.taken]).toBe('rescore');
});

test('launches refresh a course at most every few minutes', async () => {
  const key = await waitingCourse('active');
  await releaseCourse(await claimCourse('small'), {
    done: true,
    dueAt: Date.now() + 3_600_000,
    sync: IDLE,
  });
  await requestWork(key, 'active');
  expect(await claimCourse('small')).toBeNull();
  const minutes = ((await findCourse(key)).work.dueAt - Date.now()) / 60_000;
  expect(minutes).toBeCloseTo(3, 0);
});

test('a large course waits in its own lane', async () => {
  const key = await waitingCourse();
  const held = await claimCourse('small');
  await publish(held, 'facts', 5000);
  await release(held);
  await requestWork(key, 'full');
  expect(await claimCourse('small')).toBeNull();
  expect((await claimCourse('large')).key).toBe(key);
});

test('a reader of a replaced generation gets the whole new one, and the old text is gone', async () => {
  const key = await waitingCourse();
  const held = await claimCourse('small');
  await publish(held, 'first');
  const seenEarlier = await findCourse(key);
  await publish(held, 'second');
  expect(await read(seenEarlier)).toBe('second');
  expect(await partsOf(key)).toHaveLength(1);
});

test('a generation that a back-up caught half-way is dropped and asked for again', async () => {
  const key = await waitingCourse();
  const held = await claimCourse('small');
  await publish(held, 'facts');
  await release(held);
  await mongoose.connection.collection('parts').deleteMany({ courseKey: key });
  expect(await read(await findCourse(key))).toBeNull();
  const { generation, work } = await claimCourse('small');
  expect([generation, WORK_LEVELS[work.taken]]).toEqual([null, 'full']);
});

test("a course past MongoDB's document limit is stored in small parts", async () => {
  const key = await waitingCourse();
  const bytes = randomBytes(17 * 2 ** 20);
  await publish(await claimCourse('small'), bytes);
  expect(bytes.equals(await read(await findCourse(key)))).toBe(true);
  expect(Math.max(...(await partsOf(key)).map((part) => part.bytes.length()))).toBeLessThanOrEqual(
    2 ** 20,
  );
});
