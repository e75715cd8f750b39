import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { group, median, quantile, range, zip } from 'd3-array';
import mongoose from 'mongoose';
import { loadCourse } from '../server/actions/published/load-course.ts';
import { loadClass } from '../server/actions/published/load.ts';
import { proposeRule } from '../server/course/requirement-wording.ts';
import { MINUTE, SECOND } from '../server/course/time.ts';
import { startMongo, withDatabase } from '../server/demo/mongodb.ts';
import { REQUESTS_PER_PERSON } from '../server/pages/shell/limits.ts';
import { saveSettings } from '../server/store/courses.ts';
import { ROUTES } from '../test/support/routes.ts';
import { startStack } from '../test/support/stack.ts';
import type { Campus } from '../test/support/stack.ts';
import { tabFor, visitablePaths } from '../test/support/tour.ts';
import type { Tab } from '../test/support/tab.ts';
import { timed } from './figures.ts';
import type { Figure } from './figures.ts';
import type { Part } from './parts.ts';

const SMALL = 200;
const LARGE = 2000;
const WARM_UPS = 5;
const SAMPLES = 40;
/** Keeps one reader at three quarters of the rate limit. */
const LEAST_MS_A_PAGE = ((WARM_UPS + SAMPLES) * MINUTE) / (0.75 * REQUESTS_PER_PERSON);
/** The same in both courses, since staff have no more time in a larger class. */
const FOLLOW_UPS = 40;

/** The pages that count each student against a requirement, or load results of their own. */
const WEEKLY_PAGES = /^\/(this-week|discussions|designer)(?!.*\.csv)/;

interface Visit {
  name: string;
  tab: Tab;
  path: string;
}

async function request({ tab, path }: Visit): Promise<{ ms: number; kB: number; isPage: boolean }> {
  const { result, seconds } = await timed(() => tab.get(path));
  if (result.status !== 200) throw new Error(`${path} answered ${result.status}: ${result.text}`);
  const isPage = !result.headers.has('Content-Disposition');
  return { ms: 1000 * seconds, kB: Buffer.byteLength(result.html) / 1000, isPage };
}

/** Syncs the course and follows some students up. Gives the time to load it uncached, in ms. */
async function prepare(campus: Campus): Promise<number> {
  const teacher = await campus.connect({ wait: false });
  // A slow machine may need longer for the first analysis than a test would wait.
  while (['waiting', 'running'].includes((await campus.stored()).sync.state)) await sleep(SECOND);
  const stored = await campus.settled();
  const { result: loaded, seconds } = await timed(() => loadCourse(stored));
  // The sample's prompts state a rule. With it confirmed, every student has dates to be held to.
  await saveSettings(stored.key, { requirementRule: proposeRule(loaded!.course) });
  for (const student of campus.ordinaryIds.slice(0, FOLLOW_UPS)) {
    await teacher.post('/follow-ups', {
      student,
      key: randomUUID(),
      kind: 'contacted',
      back: '/settings',
    });
  }
  return 1000 * seconds;
}

async function visitsIn(campus: Campus): Promise<Visit[]> {
  const visits: Visit[] = [];
  for (const [audience, stops] of group(
    await visitablePaths(campus, ROUTES),
    (stop) => stop.audience,
  )) {
    const tab = await tabFor(campus, audience);
    visits.push(...stops.map((stop) => ({ ...stop, tab })));
  }
  // A launch may start a sync, whose work is not the pages'.
  await campus.settled();
  return visits;
}

async function compare(small: Visit, large: Visit): Promise<Figure[]> {
  const { name } = large;
  await request(small);
  const first = await request(large);
  const firstFigure = {
    name: `${name}: first load`,
    value: first.ms,
    unit: 'ms',
    ...(WEEKLY_PAGES.test(name) && { atMost: 100 }),
  };
  if (!first.isPage) return [firstFigure];
  const samples: { small: number; large: number }[] = [];
  // Taken in turn, so that the machine's other work falls on both alike.
  for (const round of range(-WARM_UPS, SAMPLES)) {
    const sample = { small: (await request(small)).ms, large: (await request(large)).ms };
    if (round >= 0) samples.push(sample);
  }
  const ratio = median(samples, ({ large }) => large)! / median(samples, ({ small }) => small)!;
  const p95 = quantile(samples, 0.95, ({ large }) => large)!;
  return [
    firstFigure,
    { name: `${name}: 95th percentile`, value: p95, unit: 'ms', atMost: 100 },
    { name: `${name}: median against ${SMALL} students`, value: ratio, unit: 'x', atMost: 2 },
    { name: `${name}: size`, value: first.kB, unit: 'kB', atMost: 300 },
  ];
}

/** A page's first view of new results, once the process has the roster that every page starts from. */
async function afterSync(campus: Campus, visit: Visit): Promise<Figure> {
  await loadClass(await campus.sync('rescore'));
  const { ms } = await request(visit);
  return { name: `${visit.name}: first load after a sync`, value: ms, unit: 'ms', atMost: 100 };
}

/** Every page over HTTP, at 2,000 students. A first load also fills that page's caches. */
async function measurePages(): Promise<Figure[]> {
  const options = (students: number): Parameters<typeof startStack>[0] => ({
    sample: { students, seed: 7 },
    behaviour: { throttleStatus: null },
  });
  const mongo = await startMongo();
  const uri = withDatabase(mongo.uri, `kith-bench-${randomUUID()}`);
  const stack = await startStack(options(SMALL), uri);
  try {
    const large = await stack.addCampus(options(LARGE));
    await prepare(stack);
    const value = await prepare(large);
    const figures: Figure[] = [{ name: 'loading the course after a sync', value, unit: 'ms' }];
    for (const [inSmall, inLarge] of zip(await visitsIn(stack), await visitsIn(large))) {
      const paced = sleep(LEAST_MS_A_PAGE);
      figures.push(...(await compare(inSmall!, inLarge!)));
      if (WEEKLY_PAGES.test(inLarge!.name)) figures.push(await afterSync(large, inLarge!));
      await paced;
    }
    return figures;
  } finally {
    await mongoose.connection.dropDatabase();
    await stack.stop();
    await mongo.stop();
  }
}

export const PARTS: Part[] = [{ sections: [], measure: measurePages }];
