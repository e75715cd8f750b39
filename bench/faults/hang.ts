import { max, range } from 'd3-array';
import { addSampleCourse } from '../../server/demo/sample/generate.ts';
import { Courses, listCourses } from '../../server/store/courses.ts';
import { listSilentCourses, requestWork } from '../../server/store/work.ts';
import type { Campus } from '../../test/support/stack.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';
import { until } from '../support/processes.ts';
import { count, holds, launchAdmin, seconds, withServer } from './server.ts';
import type { Server } from './server.ts';

const SAMPLE = { students: 12, weeks: 3, coursework: false };
const [HANGING, OTHERS] = [8, 3];

async function addSchool(server: Server, courses: number): Promise<Campus> {
  const campus = await server.addCampus({ sample: SAMPLE });
  await campus.connect();
  for (const seed of range(2, courses + 1)) {
    const { course, cast } = addSampleCourse(campus.world, { ...SAMPLE, seed });
    await campus.connect({ userId: cast.teacher, courseId: course.id });
  }
  return campus;
}

/** One school's Canvas takes requests and never answers, just before another school's syncs are due. */
export function hangingSchool(): Promise<Figure[]> {
  return withServer({}, async (server) => {
    const [hanging, other] = [await addSchool(server, HANGING), await addSchool(server, OTHERS)];
    const admin = await launchAdmin(hanging);
    const syncAll = async ({ school }: Campus): Promise<void> => {
      for (const { key } of await listCourses(school.id)) await requestWork(key, 'routine');
    };
    hanging.sim.behaviour.fault = () => 'hang';
    await syncAll(hanging);
    await until(async () => (await Courses.countDocuments({ 'work.running': true })) >= 4, 30);

    const askedAt = Date.now();
    await syncAll(other);
    const waits = async (): Promise<number[]> =>
      (await listCourses(other.school.id)).map((each) => each.generation!.routineAt - askedAt);
    await until(async () => (await waits()).every((wait) => wait > 0), 120);
    const longest = max(await waits())! / 1000;
    const silent = (await listSilentCourses()).length;

    let told = '';
    await until(async () => (told = (await admin.get('/admin')).text).includes('is hanging'), 60);
    const form = { student: hanging.ordinaryIds[0]!, confirmation: 'erase' };
    await admin.post('/admin/records/erase', form);
    const blank = await timed(() =>
      until(async () => Boolean((await hanging.stored()).generation?.scoredAt), 120),
    );
    return [
      count('jobs that were hanging', silent, { atLeast: 4 }),
      count("the other school's courses synced meanwhile", (await waits()).length),
      seconds('their longest wait, until Canvas was read', longest, { atMost: 10 }),
      holds('the admin sees both hanging and waiting courses', told.includes('Waiting')),
      seconds('a course is blank after an erasure in the hang', blank.seconds, { atMost: 30 }),
    ];
  });
}
