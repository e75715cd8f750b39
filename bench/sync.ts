import { CanvasApi } from '@kth/canvas-api';
import { createCanvasClient } from '../server/canvas/client.ts';
import { readCourse } from '../server/canvas/read-course.ts';
import type { CanvasReading, Depth } from '../server/canvas/reading.ts';
import type { Id } from '../server/course/record.ts';
import { DAY, HOUR } from '../server/course/time.ts';
import { generateWorld } from '../server/demo/sample/generate.ts';
import { startSimulator } from '../server/demo/simulator/simulator.ts';
import type { Simulator } from '../server/demo/simulator/simulator.ts';
import { post } from '../server/demo/world/discussions.ts';
import { timed } from './figures.ts';
import type { Figure } from './figures.ts';

const NOW = Date.parse('2026-03-13T15:00:00Z');
const TOPICS = 300;
const ACTIVE_TOPICS = 10;
/** The active topics, and as many quiet ones again. */
const QUOTED_TOPICS = 20;

interface Run {
  reading: CanvasReading;
  seconds: number;
  requests: string[];
  throttled: number;
}

/** A course of 300 topics, served at 100 ms a request with Canvas's rate limit on. */
export async function run(): Promise<Figure[]> {
  const world = generateWorld({ now: NOW, topics: TOPICS });
  const simulator = await startSimulator({ world, latencyMs: 100, viewBuildMs: null });
  const newToken = (): string => simulator.issueToken(world.cast.teacher).accessToken;

  async function sync(depth: Depth, previous: Run | null, quotedTopicIds: Id[] = []): Promise<Run> {
    simulator.resetCounters();
    const tokens = { current: newToken, renew: () => Promise.resolve(newToken()) };
    const { result: reading, seconds } = await timed(() =>
      readCourse(createCanvasClient({ origin: simulator.url, tokens }), {
        ...{ courseId: world.course.id, now: world.clock.now(), depth, quotedTopicIds },
        ...{ submissions: true, gradeAssignmentIds: [], goalAssignmentIds: [] },
        previous: previous?.reading ?? null,
      }),
    );
    const { requests, throttled } = simulator.counters;
    return { reading, seconds, requests: [...requests], throttled };
  }

  try {
    const first = await sync('full', null);
    const peer = await timed(() => readOneByOne(simulator, newToken(), first.requests));

    world.clock.advance(2 * DAY);
    const settled = await sync('routine', first);
    world.clock.advance(HOUR);
    const quoted = [...world.course.topics.values()].slice(-QUOTED_TOPICS);
    for (const topic of quoted.slice(-ACTIVE_TOPICS))
      post(topic, { authorId: topic.authorId, text: 'Any news?' });
    const routine = await sync(
      'routine',
      settled,
      quoted.map(({ id }) => id),
    );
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
      { name: 'first sync, requests', value: first.requests.length, unit: '' },
      { name: 'routine sync', value: routine.seconds, unit: 's' },
      { name: 'routine sync, requests', value: routine.requests.length, unit: '' },
      {
        name: "routine sync, share of the first sync's requests",
        value: routine.requests.length / first.requests.length,
        unit: '',
        atMost: 0.2,
      },
      { name: 'refresh on a launch', value: launch.seconds, unit: 's' },
      { name: 'refresh on a launch, requests', value: launch.requests.length, unit: '' },
    ];
  } finally {
    await simulator.stop();
  }
}

/** The peer only fetches and parses: it neither checks the replies nor builds a record. */
async function readOneByOne({ url }: Simulator, token: string, requests: string[]): Promise<void> {
  const canvas = new CanvasApi(`${url}/api/v1`, token);
  for (const request of requests) await canvas.get(request.replace('GET /api/v1/', ''));
}
