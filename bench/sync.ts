import { CanvasApi } from '@kth/canvas-api';
import { range } from 'd3-array';
import { createCanvasClient } from '../server/canvas/client.ts';
import { readCourse } from '../server/canvas/read-course.ts';
import type { CanvasReading, Depth } from '../server/canvas/reading.ts';
import { DAY, HOUR } from '../server/course/time.ts';
import { generateWorld } from '../server/demo/sample/generate.ts';
import type { Sample } from '../server/demo/sample/generate.ts';
import type { Behaviour } from '../server/demo/simulator/school.ts';
import { startSimulator } from '../server/demo/simulator/simulator.ts';
import { addModule } from '../server/demo/world/coursework.ts';
import { addTopic, post } from '../server/demo/world/discussions.ts';
import { idsWithRole, visit } from '../server/demo/world/roster.ts';
import type { World } from '../server/demo/world/types.ts';
import { timed } from './figures.ts';
import type { Figure } from './figures.ts';
import type { Part } from './parts.ts';

const NOW = Date.parse('2026-03-13T15:00:00Z');
const TOPICS = 300;
const ACTIVE_TOPICS = 10;
const GROUPS = 150;
const GATED_MODULES = 40;
/** Canvas builds a topic's view in the background, after it is first asked for. */
const VIEW_BUILD_MS = 2000;

type SampleWorld = World & Sample;

interface Run {
  reading: CanvasReading;
  seconds: number;
  requests: string[];
  throttled: number;
}

interface Bench {
  sync: (depth: Depth, previous: Run | null) => Promise<Run>;
  /** The peer only fetches and parses: it neither checks the replies nor builds a record. */
  oneByOne: (requests: string[]) => Promise<void>;
}

async function measureSyncs(): Promise<Figure[]> {
  return [...(await manyTopics()), ...(await manyGroups()), ...(await gatedModules())];
}

/** Served at 100 ms a request, with Canvas's rate limit on. */
async function manyTopics(): Promise<Figure[]> {
  const world = generateWorld({ now: NOW, topics: TOPICS });
  const behaviour = { latencyMs: 100 };
  const unbuilt = await firstWithUnbuiltViews(world, behaviour);
  return served(world, behaviour, async ({ sync, oneByOne }) => {
    const first = await sync('full', null);
    const peer = await timed(() => oneByOne(first.requests));

    world.clock.advance(2 * DAY);
    const settled = await sync('routine', first);
    world.clock.advance(HOUR);
    for (const topic of [...world.course.topics.values()].slice(-ACTIVE_TOPICS))
      post(topic, { authorId: topic.authorId, text: 'Any news?' });
    const routine = await sync('routine', settled);
    const launch = await sync('active', routine);

    return [
      { name: 'topics', value: first.reading.facts.topics.length, unit: '', atLeast: TOPICS },
      { name: 'first sync', value: first.seconds, unit: 's' },
      {
        name: 'the same requests, one by one with @kth/canvas-api',
        value: peer.seconds,
        unit: 's',
      },
      { name: 'first sync, speed-up', value: peer.seconds / first.seconds, unit: 'x', atLeast: 5 },
      { name: 'first sync, throttled replies', value: first.throttled, unit: '', atMost: 0 },
      { name: 'first sync, views not yet built', value: unbuilt.seconds, unit: 's' },
      { name: 'routine sync', value: routine.seconds, unit: 's' },
      ...requestFigures('many topics', first, unbuilt, routine),
      { name: 'refresh on a launch', value: launch.seconds, unit: 's' },
      { name: 'refresh on a launch, requests', value: launch.requests.length, unit: '' },
    ];
  });
}

/** Only requests are counted in the two shapes below, so Canvas answers at once. */
const AT_ONCE = { throttleStatus: null };

async function manyGroups(): Promise<Figure[]> {
  const shape = { students: 4 * GROUPS, groupSize: 4, weeks: 15, groupWeeks: 'all' as const };
  const world = generateWorld({ now: NOW, ...shape });
  const unbuilt = await firstWithUnbuiltViews(world, AT_ONCE);
  return served(world, AT_ONCE, async ({ sync }) => {
    const first = await sync('full', null);
    world.clock.advance(HOUR);
    const { groups, topics } = first.reading.facts;
    return [
      { name: 'many groups: groups', value: groups.length, unit: '', atLeast: GROUPS },
      { name: 'many groups: topics', value: topics.length, unit: '', atLeast: 15 * GROUPS },
      ...requestFigures('many groups', first, unbuilt, await sync('routine', first)),
    ];
  });
}

/** Each module has one topic, and needs the module before it. Students are spread over them. */
async function gatedModules(): Promise<Figure[]> {
  const world = generateWorld({ now: NOW, students: 300, weeks: 1, groupSize: 0, turnover: 0 });
  const { course } = world;
  const studentIds = idsWithRole(course, 'student');
  let before = addModule(course, 'Start here', { completedByIds: studentIds });
  for (const step of range(1, GATED_MODULES + 1)) {
    before = addModule(course, `Unit ${step}`, {
      prerequisiteIds: [before.id],
      topicIds: [addTopic(course, `Unit ${step}`).id],
      completedByIds: studentIds.filter((_, index) => index % GATED_MODULES >= step),
    });
  }
  const unbuilt = await firstWithUnbuiltViews(world, AT_ONCE);
  return served(world, AT_ONCE, async ({ sync }) => {
    const first = await sync('full', null);
    world.clock.advance(HOUR);
    const quiet = await sync('routine', first);
    world.clock.advance(HOUR);
    for (const id of studentIds.slice(0, studentIds.length / 10)) visit(course, id);
    const visited = (await sync('routine', quiet)).requests.length;
    return [
      ...requestFigures('gated modules', first, unbuilt, quiet),
      { name: 'gated modules: routine sync after a tenth have visited', value: visited, unit: '' },
    ];
  });
}

/** The share is of the cheaper first sync, with Canvas's views built. */
function requestFigures(shape: string, first: Run, unbuilt: Run, routine: Run): Figure[] {
  const share = routine.requests.length / first.requests.length;
  const lacking = first.reading.facts.posts.length - unbuilt.reading.facts.posts.length;
  return [
    { name: 'first sync, requests', value: first.requests.length },
    { name: 'the same with views not yet built', value: unbuilt.requests.length },
    { name: 'posts that it then lacks', value: lacking, atMost: 0 },
    { name: 'routine sync, requests', value: routine.requests.length },
    { name: "routine sync, share of the first sync's", value: share, atMost: 0.2 },
  ].map((figure) => ({ ...figure, name: `${shape}: ${figure.name}`, unit: '' }));
}

function firstWithUnbuiltViews(world: SampleWorld, behaviour: Partial<Behaviour>): Promise<Run> {
  const unbuilt = { ...behaviour, viewBuildMs: VIEW_BUILD_MS };
  return served(world, unbuilt, ({ sync }) => sync('full', null));
}

async function served<Result>(
  world: SampleWorld,
  behaviour: Partial<Behaviour>,
  use: (bench: Bench) => Promise<Result>,
): Promise<Result> {
  const simulator = await startSimulator({ world, viewBuildMs: null, ...behaviour });
  const newToken = (): string => simulator.issueToken(world.cast.teacher).accessToken;

  async function sync(depth: Depth, previous: Run | null): Promise<Run> {
    simulator.resetCounters();
    const tokens = { current: newToken, renew: () => Promise.resolve(newToken()) };
    const { result: reading, seconds } = await timed(() =>
      readCourse(createCanvasClient({ origin: simulator.url, tokens }), {
        ...{ courseId: world.course.id, now: world.clock.now(), depth },
        ...{ submissions: true, gradeAssignmentIds: [], goalAssignmentIds: [] },
        previous: previous?.reading ?? null,
      }),
    );
    const { requests, throttled } = simulator.counters;
    return { reading, seconds, requests: [...requests], throttled };
  }

  async function oneByOne(requests: string[]): Promise<void> {
    const canvas = new CanvasApi(`${simulator.url}/api/v1`, newToken());
    for (const request of requests) await canvas.get(request.replace('GET /api/v1/', ''));
  }

  try {
    return await use({ sync, oneByOne });
  } finally {
    await simulator.stop();
  }
}

export const PARTS: Part[] = [{ sections: [], measure: measureSyncs }];
