// Through a real worker, with its Agenda and its child processes.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startWorker } from '../../server/jobs/worker.ts';
import { Jobs } from '../../server/store/jobs.ts';
import { abandonJobs, requestWork } from '../../server/store/work.ts';
import { startStack } from '../support/stack.ts';

let stack, key;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 12, weeks: 3 } });
  await stack.connect();
  ({ key } = await stack.stored());
});
afterAll(() => stack.stop());

const job = () => Jobs.findOne({ 'data.courseKey': key }).lean();

async function until(holds) {
  while (!(await holds())) await sleep(25);
}

/** Starts a sync that Canvas keeps waiting. */
async function startSlowSync() {
  stack.sim.behaviour.latencyMs = 20_000;
  stack.sim.resetCounters();
  await requestWork(key, 'full');
  await until(async () => (await stack.stored()).sync.state === 'running');
  await sleep(300);
  stack.sim.behaviour.latencyMs = 0;
}

test('twenty notes share one rescore, a minute after the first', async () => {
  const students = await Promise.all(stack.ordinaryIds.slice(0, 4).map((id) => stack.launch(id)));
  const before = await stack.settled();
  for (let count = 0; count < 20; count++)
    await students[count % 4].post('/student/notes', { formKey: randomUUID(), text: 'To pass' });
  await sleep(1000);
  const { work } = await stack.stored();
  expect([work.epoch, work.edits - before.work.edits]).toEqual([before.work.epoch, 20]);
  expect(Math.ceil(((await job()).nextRunAt - Date.now()) / 60_000)).toBe(1);
  expect((await stack.settled()).generation.edits).toBeGreaterThanOrEqual(work.edits);
});

test('a job that loses its course is stopped within seconds, and the work is done again', async () => {
  await startSlowSync();
  const lostAt = Date.now();
  await abandonJobs({ key });
  const { generation } = await stack.settled();
  expect(generation.fullAt).toBeGreaterThan(lostAt);
  expect(generation.fullAt - lostAt).toBeLessThan(15_000);
});

test('a failed job backs off, and a success forgets the failures', async () => {
  const [course] = stack.world.courses.splice(0);
  await expect(stack.sync('full')).rejects.toThrow('could not find');
  await until(async () => (await job()).failCount === 1);
  expect((await job()).nextRunAt - Date.now()).toBeGreaterThan(10_000);
  stack.world.courses.push(course);
  await stack.sync('full');
  await until(async () => (await job()).failCount === 0);
});

test('a worker that starts gives back a course the job that a restore left out', async () => {
  await until(async () => !(await job()).lockedAt);
  await sleep(200);
  await Jobs.deleteMany({});
  const worker = await startWorker(stack.config);
  await worker.stop();
  expect(await job()).not.toBeNull();
});
