// Through a real worker, with its Agenda and its child processes.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { DateTime } from 'luxon';
import mongoose from 'mongoose';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { eraseStudent, erasureOf } from '../../server/actions/records/erase.ts';
import { setSwitches } from '../../server/actions/schools/set-switches.ts';
import { syncHealth } from '../../server/actions/sync/health.ts';
import { localConfig } from '../../server/cli/demo-wiring.ts';
import { HOUR, MINUTE, SECOND } from '../../server/course/time.ts';
import {
  closeProcesses,
  limitProcessMemory,
  ProcessDied,
  runInProcess,
} from '../../server/jobs/processes.ts';
import { startWorker } from '../../server/jobs/worker.ts';
import { listAudit } from '../../server/store/audit.ts';
import { Courses } from '../../server/store/courses.ts';
import { markErased } from '../../server/store/entered/erasures.ts';
import { HEARTBEAT, holdingErasure, Jobs, LOCK } from '../../server/store/jobs.ts';
import { findSchool } from '../../server/store/schools.ts';
import { abandonJobs, claimCourse, requestWork } from '../../server/store/work.ts';
import { launchAdmin, messagesTitled } from '../operations/support.ts';
import { envFor, spawnKith } from '../support/command.ts';
import { signalJobProcesses } from '../support/kept-pool.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { holdersOf } from '../support/search.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

let stack, other, teacher, admin, key;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 16, weeks: 3, turnover: 0 } });
  other = await stack.addCampus({ sample: { students: 8, weeks: 2, coursework: false } });
  teacher = await stack.connect();
  await other.connect();
  admin = await launchAdmin(stack);
  ({ key } = await stack.stored());
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);
afterEach(() => jest.restoreAllMocks());

const job = () => Jobs.findOne({ 'data.courseKey': key }).lean();
const adminText = async (path = '/admin') => (await admin.get(path)).text;

/** Starts a sync whose first request Canvas never answers. */
async function startHangingSync() {
  const { sim } = stack;
  sim.resetCounters();
  sim.behaviour.fault = () => (sim.counters.faults === 0 ? 'hang' : null);
  await requestWork(key, 'full');
  await until(() => sim.counters.faults > 0);
}

/** Runs `work` while the only worker is a `kith serve` of its own, which is in the middle of a sync. */
async function duringSyncElsewhere(work) {
  await stack.withoutWorker(async () => {
    const { port } = await localConfig(stack.config.mongodbUri);
    const exited = spawnKith(envFor(stack.config, { PORT: port }), 'serve', '--only', 'worker');
    try {
      await startHangingSync();
      await work(exited.child, exited);
    } finally {
      exited.child.kill('SIGKILL');
      await exited.catch(() => undefined);
    }
  });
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

test('a worker keeps its job by a heartbeat, loses it when that stops, and gives way on waking', async () => {
  const askedAt = Date.now();
  await duringSyncElsewhere(async (server) => {
    const { lockedAt } = await job();
    await until(async () => (await job()).lockedAt > lockedAt);
    expect((await job()).lockedAt - lockedAt).toBeLessThan(LOCK / 2);

    server.kill('SIGSTOP');
    const next = await startWorker(stack.config);
    try {
      await sleep(SECOND);
      expect((await stack.stored()).generation.fullAt).toBeLessThan(askedAt);
      await Jobs.updateOne({ 'data.courseKey': key }, { lockedAt: new Date(Date.now() - LOCK) });
      await stack.settled();
    } finally {
      await next.stop();
    }
    const { generation } = await stack.stored();
    expect(generation.fullAt).toBeGreaterThan(askedAt);

    // Its next beat ends the old run, long before Canvas's silence would. Agenda then notes that.
    const { lastFinishedAt } = await job();
    const wokenAt = Date.now();
    server.kill('SIGCONT');
    await until(async () => (await job()).lastFinishedAt > lastFinishedAt);
    expect(Date.now() - wokenAt).toBeLessThan(4 * HEARTBEAT);
    expect((await stack.settled()).generation).toEqual(generation);
  });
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
  await stack.withoutWorker(() => Jobs.deleteMany({}));
  expect(await job()).not.toBeNull();
});

test('on SIGTERM a worker hands its job back and exits, and the admin sees that none runs', async () => {
  let stoppedAt;
  await duringSyncElsewhere(async (server, exited) => {
    stoppedAt = Date.now();
    server.kill('SIGTERM');
    await exited;
    expect(Date.now() - stoppedAt).toBeLessThan(10 * SECOND);
    expect((await job()).lockedAt).toBeFalsy();
    const { work, generation } = await stack.stored();
    expect([work.running, work.crashes, generation.fullAt < stoppedAt]).toEqual([false, [], true]);
    expect(await adminText()).toMatch(/No worker is running.*No worker Its sync is due/);
  });
  await until(async () => (await stack.stored()).generation.fullAt > stoppedAt);
  expect(await adminText()).not.toContain('No worker');
});

describe('a course that crashes', () => {
  test('cannot take more memory than its limit', async () => {
    await closeProcesses();
    limitProcessMemory(128);
    // Jest would take the process's last words for its own worker's.
    jest.spyOn(process.stderr, 'write').mockReturnValue(true);
    const hoard = runInProcess(new URL('hoard', import.meta.url), 'hoard', [400]);
    await expect(hoard).rejects.toThrow(ProcessDied);
    await closeProcesses();
    limitProcessMemory(stack.config.jobMemoryMb);
  });

  test('is set aside with the cause, still obeys a switch, and comes back when asked', async () => {
    stack.sim.behaviour.fault = () => 'hang';
    stack.sim.resetCounters();
    // Two workers die holding it.
    await stack.withoutWorker(async () => {
      await requestWork(key, 'full');
      await claimCourse(key);
      await claimCourse(key);
    });
    await until(() => stack.sim.counters.faults > 0);
    signalJobProcesses('SIGKILL');
    await expect(stack.settled()).rejects.toThrow('set the course aside');
    expect((await stack.stored()).work.crashes).toEqual(['worker', 'worker', 'process']);
    expect(await adminText()).toMatch(/One needs attention.*Set aside.*lack of memory/);
    expect((await teacher.get('/this-week')).text).toContain('set the course aside');

    stack.sim.resetCounters();
    expect(await holdersOf('submit_assignment')).not.toEqual([]);
    const { switches } = stack.school;
    await setSwitches(stack.school, { ...switches, submissions: false }, null);
    await until(async () => (await holdersOf('submit_assignment')).length === 0);
    await setSwitches(await findSchool(stack.school.id), switches, null);
    await expect(stack.sync('routine')).rejects.toThrow('set the course aside');
    expect(stack.sim.counters.requests).toEqual([]);

    stack.sim.behaviour.fault = () => null;
    await admin.post('/admin/retry', { course: key });
    await until(async () => (await stack.stored()).work.crashes.length === 0);
    await stack.settled();
    expect(await adminText()).toContain('None needs attention');
  });
});

test('a hanging Canvas holds up neither another school nor an erasure, and is named', async () => {
  // The large courses' lane has one place, so one hanging course fills it.
  await Courses.updateMany({}, { 'generation.students': 501 });
  stack.sim.behaviour.fault = () => 'hang';
  await requestWork(key, 'full');
  await until(async () => (await stack.stored()).work.silentSince);
  const askedAt = Date.now();
  await requestWork((await other.stored()).key, 'routine');
  await until(async () => (await other.stored()).work.running);
  expect(Date.now() - askedAt).toBeLessThan(10 * SECOND);

  const hanging = await stack.stored();
  const queue = { hasWorker: true, waitingSince: null, isBeingErased: false };
  expect(syncHealth(hanging, queue, Date.now() + MINUTE)).toMatchObject({
    label: 'Canvas is hanging',
    isFault: true,
  });
  const waiting = syncHealth(
    await other.settled(),
    { ...queue, waitingSince: askedAt },
    Date.now(),
  );
  expect([waiting.label, waiting.isFault]).toEqual(['Waiting', false]);

  const erasedId = stack.ordinaryIds.pop();
  await eraseStudent(stack.school.id, erasedId, null);
  await until(async () => (await stack.stored()).generation.scoredAt !== null);
  const { results } = await loadCourse(await stack.stored());
  expect([results.size > 10, results.has(erasedId)]).toEqual([true, false]);

  await abandonJobs({ key });
});

test('an erasure whose process is killed finishes by itself, and is called done only then', async () => {
  const [studentId, schoolId] = [stack.ordinaryIds.pop(), stack.school.id];
  const student = await stack.launch(studentId);
  await student.post('/student/notes', { formKey: randomUUID(), text: 'Learn the theremin' });
  const erasure = erasureOf(schoolId, { kind: 'student', studentId }, stack.cast.admin);
  const entries = async () =>
    (await listAudit(schoolId, { userId: studentId })).filter(({ action }) => action === 'erasure');

  await stack.withoutWorker(async () => {
    // It gets as far as the mark, and its lock then lapses.
    const killed = holdingErasure(erasure, async () => {
      await markErased(schoolId, studentId);
      throw new Error('killed');
    });
    await expect(killed).rejects.toThrow('killed');
    await Jobs.updateOne({ name: 'erasure' }, { lockedAt: new Date(Date.now() - LOCK) });
    expect([await holdersOf('theremin'), await entries()]).toEqual([['goalNotes'], []]);
    expect(await adminText(`/admin/records?student=${studentId}`)).toContain('is being erased');
    expect(await adminText(`/admin/records?erased=${studentId}`)).not.toContain('Erased.');
    expect((await stack.launch(studentId)).landing.text).toContain('is erasing your data');
  });
  await until(async () =>
    (await adminText(`/admin/records?erased=${studentId}`)).includes('Erased.'),
  );
  expect(await holdersOf('theremin')).toEqual([]);
  expect(await entries()).toMatchObject([{ actorId: stack.cast.admin }]);
});

describe('a digest', () => {
  const letters = () => mongoose.connection.collection('messages');
  const count = (status) => letters().countDocuments({ status });
  const arrived = () => messagesTitled(stack, /Discussions to join/);

  async function startDigest(setting = 'studentDigest') {
    // The week began yesterday or today, whatever day this is.
    const [{ startOf }, lately] = [DateTime.prototype, Date.now() - 9 * HOUR];
    jest.spyOn(DateTime.prototype, 'startOf').mockImplementation(function (unit) {
      return unit === 'week'
        ? startOf.call(DateTime.fromMillis(lately, { zone: this.zone }), 'day')
        : startOf.call(this, unit);
    });
    await Courses.updateOne({ key }, { [`settings.${setting}`]: true });
    await requestWork(key, 'routine');
  }

  /** Lets the wait before the next try pass, and checks that nobody got two letters. */
  async function finishDigest() {
    await letters().updateMany({}, { $inc: { at: -MINUTE } });
    await stack.sync('routine');

    expect((await count('failed')) + (await count('waiting'))).toBe(0);
    expect(new Set(arrived().map(({ participantIds }) => participantIds[1])).size).toBe(
      arrived().length,
    );
    expect(arrived()).toHaveLength(await count('sent'));
    expect(arrived().length).toBeGreaterThan(8);
  }

  test('for staff follows a sync, and only the first of the week', async () => {
    await startDigest('staffDigest');
    await stack.settled();
    const sent = structuredClone(messagesTitled(stack, /needs attention/));
    expect(sent).toMatchObject([{ participantIds: expect.arrayContaining([stack.cast.teacher]) }]);
    await stack.sync('routine');
    expect(stack.world.conversations).toEqual(sent);
  });

  test('stops at an outage, says so, and sends the rest later', async () => {
    let posts = 0;
    stack.sim.behaviour.fault = ({ method }) => (method === 'POST' && ++posts > 2 ? '5xx' : null);
    await startDigest();
    const { work } = await stack.settled();
    expect([await count('sent'), await count('unknown'), posts]).toEqual([2, 3, 5]);
    expect(work.dueAt - Date.now()).toBeGreaterThan(0);
    expect(work.dueAt - Date.now()).toBeLessThan(MINUTE);
    const told = new RegExp(`3 letters .* may not have arrived.* ${await count('failed')} letters`);
    expect((await teacher.get('/this-week')).text).toMatch(told);
    expect(await adminText()).toMatch(told);

    stack.sim.behaviour.fault = () => null;
    await finishDigest();
    expect(await count('unknown')).toBe(3);
  });

  test.each([
    ['the worker', () => stack.withoutWorker(() => undefined)],
    ['its own process', () => signalJobProcesses('SIGTERM')],
  ])('loses no letter when %s is told to stop', async (_name, stop) => {
    let stopping;
    stack.sim.behaviour.fault = ({ method }) => {
      if (method !== 'POST') return null;
      stack.sim.behaviour.latencyMs = 500;
      stopping ??= Promise.resolve(stop());
      return null;
    };
    await startDigest();
    await until(() => stopping !== undefined);
    await stopping;
    await stack.settled();
    expect(await count('sent')).toBeLessThanOrEqual(3);
    Object.assign(stack.sim.behaviour, { fault: () => null, latencyMs: 0 });
    await finishDigest();
    expect((await count('unknown')) + (await count('sending'))).toBe(0);
  });
});
