import { setTimeout as sleep } from 'node:timers/promises';
import { range, rollup, sum } from 'd3-array';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { addSampleCourse, generateWorld } from '../../server/demo/sample/generate.ts';
import type { Sample } from '../../server/demo/sample/generate.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import { Courses } from '../../server/store/courses.ts';
import { listFollowUps } from '../../server/store/entered/follow-ups.ts';
import { listGoalNotes } from '../../server/store/entered/goal-notes.ts';
import { requestWork } from '../../server/store/work.ts';
import { startCampus } from '../../test/support/stack.ts';
import type { Campus } from '../../test/support/stack.ts';
import { startCluster } from './cluster.ts';
import type { Cluster } from './cluster.ts';
import { count } from './server.ts';
import { visit } from './users.ts';
import type { Pair, Tally } from './users.ts';
import type { Figure } from '../figures.ts';
import { until } from '../support/processes.ts';

const COURSES = 200;
const VISITED = 8;
const MOST_VISITS = 45;
const SAMPLE = { students: 16, weeks: 4, turnover: 0, coursework: false };

async function seat(campus: Campus, { course, cast }: Sample): Promise<Pair> {
  const students = idsWithRole(course, 'student');
  const teacher = await campus.connect({ userId: cast.teacher, courseId: course.id });
  const student = await campus.launch(students[0]!, { courseId: course.id });
  return {
    teacher,
    student,
    studentId: students[0]!,
    rosterSize: students.length,
    notes: [],
    statuses: [],
    messages: [],
    listLength: null,
  };
}

const unfinished = (): Promise<number> =>
  Courses.countDocuments({ $or: [{ 'work.wanted': { $gte: 3 } }, { 'work.taken': { $gt: 0 } }] });

/** Gives how many courses were still to sync at the last blow. */
async function wreak(cluster: Cluster): Promise<number> {
  for (const victim of ['worker', 'web', 'primary', 'worker'] as const) {
    await sleep(4000);
    console.error(`  killing the ${victim === 'primary' ? victim : `older ${victim}`}`);
    await (victim === 'primary' ? cluster.killPrimary() : cluster.crash(victim));
  }
  return unfinished();
}

async function losses(campus: Campus, { course }: Sample, pair: Pair): Promise<number> {
  const { key, settings } = await campus.stored(course.id);
  const notes = (await listGoalNotes(key)).map(({ text }) => text);
  const statuses = (await listFollowUps(key)).map(({ note }) => note);
  return (
    pair.notes.filter((text) => !notes.includes(text)).length +
    pair.statuses.filter((note) => !statuses.includes(note)).length +
    Number(settings.listLength !== pair.listLength)
  );
}

async function exercise(cluster: Cluster): Promise<Figure[]> {
  const world = generateWorld(SAMPLE);
  const samples = [
    world,
    ...range(1, COURSES).map((seed) => addSampleCourse(world, { ...SAMPLE, seed: 1 + seed })),
  ];
  const campus = await startCampus(cluster.config, { world, behaviour: { latencyMs: 50 } });
  const pairs = await Promise.all(samples.slice(0, VISITED).map((sample) => seat(campus, sample)));
  for (const { course, cast } of samples.slice(VISITED)) {
    await campus.connect({ userId: cast.teacher, courseId: course.id, wait: false });
  }
  const startedAt = Date.now();
  for (const key of await Courses.distinct('key')) await requestWork(key, 'full');

  const tally: Tally = { pages: 0, brokenPages: 0, retries: 0 };
  let calm = false;
  const [syncing] = await Promise.all([
    wreak(cluster).finally(async () => {
      await sleep(10_000);
      calm = true;
    }),
    ...pairs.map(async (pair) => {
      while (!calm && pair.notes.length < MOST_VISITS)
        await Promise.all([visit(pair, tally), sleep(1000)]);
    }),
  ]);
  await until(async () => (await unfinished()) === 0, 600);

  let synced = 0;
  for (const { course } of samples) {
    const loaded = await loadCourse(await campus.stored(course.id));
    if (loaded && loaded.snapshot.asOf >= startedAt && loaded.results.size === SAMPLE.students)
      synced++;
  }
  const lost = sum(
    await Promise.all(pairs.map((pair, index) => losses(campus, samples[index]!, pair))),
  );
  const copies = rollup(
    world.conversations,
    (all) => sum(all, ({ messages }) => messages.length),
    ({ subject }) => subject,
  );
  await campus.sim.stop();
  const asked = sum(pairs, ({ messages }) => messages.length);
  return [
    count('courses still to sync after the last kill', syncing, { atLeast: 1 }),
    count(
      // Each setting replaces the one before, so only the last can be looked for.
      'acknowledged notes, statuses and last settings looked for',
      sum(pairs, ({ notes, statuses }) => notes.length + statuses.length + 1),
      { atLeast: 10 * VISITED },
    ),
    count('of those, lost', lost, { atMost: 0 }),
    count('messages asked for, each by a double click', asked),
    count('of those, delivered', copies.size, { atLeast: Math.max(4 * VISITED, 0.9 * asked) }),
    count('of those, delivered twice', [...copies.values()].filter((n) => n > 1).length, {
      atMost: 0,
    }),
    count('rosters viewed', tally.pages, { atLeast: 4 * VISITED }),
    count('of those, incomplete', tally.brokenPages, { atMost: 0 }),
    count('requests repeated after a failure', tally.retries),
    count('courses synced in the end', synced, { atLeast: COURSES }),
  ];
}

export async function kills(): Promise<Figure[]> {
  const cluster = await startCluster();
  const figures = await exercise(cluster).catch(async (error: unknown) => {
    await cluster.stop();
    throw error;
  });
  return [
    ...figures,
    { name: 'processes that died by themselves', value: await cluster.stop(), unit: '', atMost: 0 },
  ];
}
