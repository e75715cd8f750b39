import { range } from 'd3-array';
import mongoose from 'mongoose';
import { SECOND } from '../../server/course/time.ts';
import { createChance } from '../../server/demo/sample/chance.ts';
import { addSampleCourse, generateWorld } from '../../server/demo/sample/generate.ts';
import { createClock } from '../../server/demo/world/clock.ts';
import { Courses, saveSettings } from '../../server/store/courses.ts';
import { hasWork, requestWork } from '../../server/store/work.ts';
import type { Campus } from '../../test/support/stack.ts';
import type { Tab } from '../../test/support/tab.ts';
import type { Config } from '../../server/system/config.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';
import { addNewPosts } from '../live/new-posts.ts';
import { skipToMonday } from '../support/monday.ts';
import { environmentOf, KITH, startNode, until } from '../support/processes.ts';
import { withServedKith } from '../support/served.ts';
import { growth } from './growth.ts';
import type { Cost } from './growth.ts';

const STUDENTS = [30, 120, 1200];
const USUAL = 120;
const FLEET = 20;
const LATENCY_MS = 100;
const PATIENCE_S = 300;
const POLL_MS = 20;

/** With the sync that sends them, which finds nothing new. */
async function sendDigests(campus: Campus): Promise<void> {
  const { key } = await campus.stored();
  await saveSettings(key, { staffDigest: true, studentDigest: true });
  await requestWork(key, 'routine');
  await until(async () => !(await hasWork(key)), PATIENCE_S, POLL_MS);
  const { length } = campus.world.conversations;
  if (length < campus.ordinaryIds.length / 2) throw new Error(`Only ${length} letters arrived.`);
}

/** The page gives up waiting before a large study ends, and is then asked again. */
function downloadStudy(teacher: Tab): Promise<void> {
  const isReady = async (): Promise<boolean> =>
    (await teacher.get('/study/report')).headers.has('Content-Disposition');
  return until(isReady, PATIENCE_S, POLL_MS);
}

/** Until the admin is told that it is done, and the course has results again. */
async function erase(campus: Campus, admin: Tab, student: string): Promise<void> {
  await admin.post('/admin/records/erase', { student, confirmation: 'erase' });
  const isDone = async (): Promise<boolean> =>
    (await admin.get(`/admin/records?student=${student}`)).text.includes('has been erased');
  await until(isDone, PATIENCE_S);
  await campus.settled();
}

/** From when the worker took the course: a request from this process would first wait for its poll. */
async function lastRun(campus: Campus, work: Promise<unknown>): Promise<Cost> {
  await work;
  return { seconds: (Date.now() - (await campus.stored()).work.epoch) / SECOND };
}

async function costsOf(campus: Campus, config: Config): Promise<Record<string, Cost>> {
  const records = (command: string, ...options: string[]): Promise<Cost> =>
    startNode([KITH, 'records', command, campus.school.id, ...options], environmentOf(config))
      .usage;
  const [first, second] = campus.ordinaryIds as [string, string];
  const connecting = await timed(() => campus.connect());
  const admin = await campus.launch(campus.cast.admin, { placement: 'account_navigation' });
  await campus.settled();
  return {
    'first sync and analysis': connecting,
    'hourly sync, nothing changed': await lastRun(campus, campus.sync('routine')),
    'nightly pass': await lastRun(campus, campus.sync('full')),
    rescore: await lastRun(campus, campus.sync('rescore')),
    'study report': await timed(() => downloadStudy(connecting.result)),
    'weekly digests': await lastRun(campus, sendDigests(campus)),
    'erasure, asked for by the admin': await timed(() => erase(campus, admin, first)),
    'kith records export': await records('export'),
    'kith records erase --student': await records('erase', '--student', second, '--yes'),
  };
}

/** Each job to its end, with a simulator that answers at once. */
export async function timeJobs(): Promise<Figure[]> {
  await skipToMonday();
  const runs: Record<string, Cost>[] = [];
  for (const students of STUDENTS) {
    const { result, megabytes } = await withServedKith(
      { sample: { students, seed: 43 }, behaviour: { throttleStatus: null } },
      costsOf,
    );
    // One server ran every job, so the peak is put down to the heaviest.
    runs.push({ ...result, 'nightly pass': { ...result['nightly pass']!, megabytes } });
  }
  const sizes = STUDENTS.map((students) => `${students} students`);
  return Object.keys(runs[0]!).flatMap((job) =>
    growth(
      job,
      sizes,
      runs.map((run) => run[job]!),
    ),
  );
}

/** What one worker gets through, and what it stores, with Canvas's latency and bucket on. */
export async function measureCapacity(): Promise<Figure[]> {
  const world = generateWorld({ students: USUAL, seed: 100 });
  const samples = [
    world,
    ...range(1, FLEET).map((index) =>
      addSampleCourse(world, { students: USUAL, seed: 100 + index }),
    ),
  ];
  world.clock = createClock();
  const drained = (): Promise<void> =>
    until(
      async () =>
        !(await Courses.exists({
          $or: [{ 'work.wanted': { $gt: 0 } }, { 'work.taken': { $gt: 0 } }],
        })),
      600,
    );

  const { result } = await withServedKith({ world }, async (campus): Promise<Figure[]> => {
    for (const { course, cast } of samples)
      await campus.connect({ userId: cast.teacher, courseId: course.id, wait: false });
    await drained();
    campus.sim.behaviour.latencyMs = LATENCY_MS;
    const chance = createChance(1);
    const perHour = async (work: 'routine' | 'full'): Promise<number> => {
      // A sync that finds nothing new scores nothing, and would flatter the figure.
      for (const { course } of samples) addNewPosts(course, chance);
      for (const key of await Courses.distinct('key')) await requestWork(key, work);
      return (FLEET * 3600) / (await timed(drained)).seconds;
    };
    const [hourly, nightly] = [await perHour('routine'), await perHour('full')];
    const { dataSize } = (await mongoose.connection.db!.stats()) as { dataSize: number };
    return [
      { name: `hourly syncs per worker-hour, ${USUAL} students`, value: hourly, unit: 'courses' },
      {
        name: `nightly passes per worker-hour, ${USUAL} students`,
        value: nightly,
        unit: 'courses',
      },
      { name: `storage per course, ${USUAL} students`, value: dataSize / FLEET / 1e6, unit: 'MB' },
    ];
  });
  return result;
}
