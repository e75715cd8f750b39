import { setTimeout as sleep } from 'node:timers/promises';
import { range } from 'd3-array';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { addTopic, deleteTopic, post } from '../../server/demo/world/discussions.ts';
import { isSetAside, MOST_CRASHES, requestWork } from '../../server/store/work.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';
import { until } from '../support/processes.ts';
import { count, holds, launchAdmin, seconds, withServer } from './server.ts';

const SAMPLE = { students: 16, weeks: 4, coursework: false };
const LIMIT_MB = 160;

/** One course gains more text than fits in its job's memory, while a teacher uses another. */
export function crashingCourse(): Promise<Figure[]> {
  return withServer({ jobMemoryMb: LIMIT_MB }, async (server) => {
    const campus = await server.addCampus({ sample: SAMPLE });
    const { course, cast } = addSampleCourse(campus.world, { ...SAMPLE, seed: 2 });
    await campus.connect();
    const teacher = await campus.connect({ userId: cast.teacher, courseId: course.id });
    const admin = await launchAdmin(campus);
    const { key } = await campus.stored();

    const text = 'ж'.repeat(19_000);
    const topics = range(8).map((index) => {
      const topic = addTopic(campus.course, `Bulk ${index}`, { authorId: campus.cast.teacher });
      for (let posts = 0; posts < 700; posts++)
        post(topic, { authorId: campus.ordinaryIds[0]!, text });
      return topic;
    });
    await requestWork(key, 'full');
    const pages = { viewed: 0, failed: 0 };
    const crashing = await timed(() =>
      until(
        async () => {
          const page = await teacher.get('/everyone').catch(() => null);
          pages.viewed++;
          if (page?.status !== 200) pages.failed++;
          return isSetAside(await campus.stored());
        },
        170,
        500,
      ),
    );
    const { crashes } = (await campus.stored()).work;
    const { text: told } = await admin.get('/admin');

    campus.sim.resetCounters();
    await requestWork(key, 'routine');
    await campus.sync('routine', course.id);
    await sleep(1000);
    const isOwn = (request: string): boolean => request.includes(`/courses/${campus.course.id}`);
    const requests = campus.sim.counters.requests.filter(isOwn).length;

    for (const topic of topics) deleteTopic(topic);
    await admin.post('/admin/retry', { course: key });
    const { work } = await campus.settled();
    return [
      count('processes killed', crashes.filter((crash) => crash === 'process').length, {
        atLeast: 1,
        atMost: MOST_CRASHES,
      }),
      seconds('until it was set aside', crashing.seconds),
      count("the other course's pages viewed meanwhile", pages.viewed, { atLeast: 20 }),
      count('of those, failed', pages.failed, { atMost: 0 }),
      holds('the admin is told, with the cause', /One needs attention.*lack of memory/.test(told)),
      count('requests to Canvas at its next hourly sync', requests, { atMost: 0 }),
      holds('"Try again" brings it back once it fits', work.crashes.length === 0),
    ];
  });
}
