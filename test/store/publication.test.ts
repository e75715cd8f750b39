import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { loadReading } from '../../server/actions/published/load-course.ts';
import { emptyFacts } from '../../server/course/record.ts';
import { MINUTE } from '../../server/course/time.ts';
import {
  connectCourse,
  findCourse,
  IDLE,
  noteLaunch,
  saveSettings,
} from '../../server/store/courses.ts';
import { Jobs } from '../../server/store/jobs.ts';
import { findObserved, saveObserved } from '../../server/store/observed/attendance.ts';
import { factRows } from '../../server/store/rebuildable/facts.ts';
import { Posts, readThreads } from '../../server/store/rebuildable/posts.ts';
import { discardUnpublished, Publication } from '../../server/store/rebuildable/publication.ts';
import { GenerationReader } from '../../server/store/rebuildable/reader.ts';
import { memoryRows } from '../../server/store/rebuildable/reading.ts';
import {
  abandonJobs,
  claimCourse,
  isHeld,
  isRefreshAsked,
  releaseCourse,
  requestWork,
  WORK_LEVELS,
} from '../../server/store/work.ts';
import { useDatabase } from '../support/database.ts';

useDatabase();

async function waitingCourse(work = 'full') {
  const launch = { schoolId: 's', contextId: randomUUID(), canvasId: '1', name: '', staffId: '9' };
  const { key } = await noteLaunch(launch);
  await connectCourse(key, '9');
  await requestWork(key, work);
  return key;
}

const postOf = (id, more = {}) => ({
  ...{ id, topicId: 't', threadId: id, parentId: null, authorId: 'a', createdAt: Number(id) },
  ...{ text: `Post ${id}`, mentionIds: [], deleted: false, ...more },
});

async function publish(held, posts, students = 1) {
  const facts = { ...emptyFacts(), posts };
  const publication = await Publication.begin(held);
  await publication.replace([...factRows(facts), ...memoryRows()]);
  return publication.publish({
    ...{ syncedAt: 0, changedAt: 0, routineAt: 0, fullAt: 0, scoredAt: null, scoreBy: 0 },
    ...{ edits: 0, students, endAt: null, timeZone: 'UTC' },
  });
}

const textsOf = async (stored) => (await loadReading(stored)).facts.posts.map(({ text }) => text);
const release = (held) => releaseCourse(held, { done: true, sync: IDLE });
const postRows = (courseKey) => Posts.model.find({ courseKey }).lean();
const jobOf = (key) => Jobs.findOne({ 'data.courseKey': key }).lean();
const minutesUntilJob = async (key) => ((await jobOf(key)).nextRunAt - Date.now()) / MINUTE;

test("a dead worker's work is taken over, and it changes nothing if it wakes", async () => {
  const key = await waitingCourse();
  const late = await claimCourse(key);
  const next = await claimCourse(key);
  expect(WORK_LEVELS[next.work.taken]).toBe('full');
  const person = { id: 'a', name: '', role: 'student', sectionIds: [], enrolments: [] };
  const visiting = (visits) => ({ people: [{ ...person, visits }], events: [] });

  await saveObserved(next, emptyFacts(), visiting([1, 2]));
  expect(await publish(next, [postOf('1', { text: 'new' })])).not.toBeNull();
  await saveObserved(late, emptyFacts(), visiting([1]));
  expect(await publish(late, [postOf('1', { text: 'old' })])).toBeNull();
  expect([await isHeld(late), await release(late)]).toEqual([false, false]);
  await discardUnpublished(late);

  expect(await textsOf(await findCourse(key))).toEqual(['new']);
  expect(await postRows(key)).toHaveLength(1);
  expect((await findObserved(key)).people[0].visits).toEqual([1, 2]);
});

test('an abandoned job publishes nothing, and its course is due at once', async () => {
  const key = await waitingCourse();
  const held = await claimCourse(key);
  await abandonJobs({ key });
  expect(await publish(held, [])).toBeNull();
  expect((await findCourse(key)).work.dueAt).toBeLessThanOrEqual(Date.now());
});

test('a request made during a job is not lost', async () => {
  const key = await waitingCourse();
  const held = await claimCourse(key);
  await requestWork(key, 'rescore');
  await release(held);
  expect(WORK_LEVELS[(await claimCourse(key)).work.taken]).toBe('rescore');
});

test.each([
  ['launches refresh a course at most every 3 minutes', ['active'], 3],
  ['what students enter waits a minute from the first of it', ['rescore', { batched: true }], 1],
])('%s', async (_name, request, minutes) => {
  const key = await waitingCourse('active');
  await release(await claimCourse(key));
  await Jobs.deleteOne({ 'data.courseKey': key });
  await requestWork(key, ...request);
  const { nextRunAt } = await jobOf(key);
  expect(await minutesUntilJob(key)).toBeCloseTo(minutes, 1);
  await requestWork(key, ...request);
  expect((await jobOf(key)).nextRunAt).toEqual(nextRunAt);
});

test("a launch's refresh does not wait for a digest's retry", async () => {
  const key = await waitingCourse('active');
  await release(await claimCourse(key));
  const retrying = await requestWork(key, 'active', { at: Date.now() + 360 * MINUTE });
  expect(isRefreshAsked(retrying, Date.now())).toBe(false);
  const launched = await requestWork(key, 'active');
  expect((launched.work.dueAt - Date.now()) / MINUTE).toBeCloseTo(3, 1);
  expect(isRefreshAsked(launched, Date.now())).toBe(true);
});

test('a large course waits in its own lane', async () => {
  const key = await waitingCourse();
  expect((await jobOf(key)).name).toBe('small course');
  await publish(await claimCourse(key), [], 5000);
  await requestWork(key, 'full');
  expect((await jobOf(key)).name).toBe('large course');
});

test('a reader of a replaced generation gets the whole new one, and the old text is gone', async () => {
  const key = await waitingCourse();
  await publish(await claimCourse(key), [postOf('1', { text: 'first' })]);
  const seenEarlier = await findCourse(key);
  await publish(await claimCourse(key), [postOf('1', { text: 'second' })]);
  expect(await textsOf(seenEarlier)).toEqual(['second']);
  expect(await postRows(key)).toHaveLength(1);
});

test('a new reply or thread writes one document of its topic', async () => {
  const key = await waitingCourse();
  const posts = Array.from({ length: 100 }, (_, index) => postOf(String(index)));
  await publish(await claimCourse(key), posts);
  for (const added of [postOf('100', { threadId: '40', parentId: '40' }), postOf('101')]) {
    posts.push(added);
    const { epoch } = await publish(await claimCourse(key), posts);
    expect((await postRows(key)).filter((row) => row.epoch === epoch)).toHaveLength(1);
  }
});

test("a thread past MongoDB's document limit is stored whole", async () => {
  const key = await waitingCourse();
  const text = 'x'.repeat(20_000);
  const posts = Array.from({ length: 900 }, (_, at) => postOf(String(at), { threadId: '0', text }));
  await publish(await claimCourse(key), posts);
  expect(await textsOf(await findCourse(key))).toHaveLength(900);
});

test('the threads that a page asks for come whole, and alone', async () => {
  const key = await waitingCourse();
  // Thread 0 is long enough to run over several documents.
  const threadOf = (index) => (index % 2 ? 0 : index % 80);
  const posts = Array.from({ length: 900 }, (_, index) =>
    postOf(String(index), {
      threadId: String(threadOf(index)),
      topicId: `t${threadOf(index) % 3}`,
      authorId: `s${Math.floor(index / 7)}`,
    }),
  );
  const reader = await GenerationReader.open(key, await publish(await claimCourse(key), posts));
  const some = (field) => fc.subarray([...new Set(posts.map((post) => post[field])), 'none']);
  const ids = (found) => found.map(({ id }) => id).sort();
  await fc.assert(
    fc.asyncProperty(some('threadId'), some('topicId'), some('authorId'), async (...asked) => {
      const [threadIds, topicIds, [studentId]] = [asked[0].slice(-3), asked[1].slice(1), asked[2]];
      const own = posts.filter((post) => post.authorId === studentId).map((post) => post.threadId);
      const wanted = posts.filter(
        (post) => [...threadIds, ...own].includes(post.threadId) || topicIds.includes(post.topicId),
      );
      expect(ids(await readThreads(reader, { threadIds, topicIds, studentId }))).toEqual(
        ids(wanted),
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a document of the wrong shape is refused, by mongoose and by the server', async () => {
  const key = await waitingCourse();
  const wrong = [postOf('1', { createdAt: 'yesterday' })];
  await expect(publish(await claimCourse(key), wrong)).rejects.toThrow('failed validation');
  await expect(saveSettings(key, { breaks: [{ from: 1 }] })).rejects.toThrow('required');
});
