import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import mongoose from 'mongoose';
import type { NewSchool } from '../../server/actions/schools/register.ts';
import { installKith, localConfig } from '../../server/cli/demo-wiring.ts';
import { startKith } from '../../server/cli/start.ts';
import { MINUTE } from '../../server/course/time.ts';
import { withDatabase } from '../../server/demo/mongodb.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import type { Sample } from '../../server/demo/sample/generate.ts';
import type { SampleOptions } from '../../server/demo/sample/options.ts';
import type { LaunchOptions } from '../../server/demo/simulator/lti/launch.ts';
import type { Behaviour } from '../../server/demo/simulator/school.ts';
import { contextIdOf } from '../../server/demo/simulator/school.ts';
import { startSimulator } from '../../server/demo/simulator/simulator.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import type { World } from '../../server/demo/world/types.ts';
import { nextVisit } from '../../server/jobs/schedule.ts';
import { startWorker } from '../../server/jobs/worker.ts';
import { Courses, noteLaunch } from '../../server/store/courses.ts';
import type { StoredCourse } from '../../server/store/courses.ts';
import { openDatabase } from '../../server/store/database.ts';
import { Jobs } from '../../server/store/jobs.ts';
import type { School } from '../../server/store/schools.ts';
import { hasWork, requestWork } from '../../server/store/work.ts';
import type { Work } from '../../server/store/work.ts';
import type { Config } from '../../server/system/config.ts';
import { logIn, pageOf, postForm, relayedTo, tabOf } from './tab.ts';
import type { HttpPage, Tab } from './tab.ts';

const PATIENCE = 110_000;

export interface CampusOptions {
  /** Options for the generated course. Leave `now` out: Kith runs on the real clock. */
  sample?: SampleOptions;
  /** In place of `sample`. */
  world?: World & Sample;
  behaviour?: Partial<Behaviour>;
  /** Details of the registration, such as `switches`. False leaves the school unregistered. */
  school?: Partial<NewSchool> | false;
}

/** A simulator, registered with the Kith that `config` describes. */
export async function startCampus(config: Config, options: CampusOptions = {}) {
  const world = options.world ?? generateWorld(options.sample);
  const { course, cast, planted } = world;
  const sim = await startSimulator({ world, viewBuildMs: null, ...options.behaviour });
  const school = options.school !== false && (await installKith(config, sim, options.school));
  const plantedIds = new Set(planted.map(({ studentId }) => studentId));

  /** Launches over HTTP. A refused launch gives a tab with no token, and says why in `landing`. */
  async function launch(userId: string, more: Omit<LaunchOptions, 'userId'> = {}): Promise<Tab> {
    const form = await logIn(sim, { userId, ...more });
    const tab = tabOf(config.url, await pageOf(await postForm(form, { Cookie: form.cookie })));
    // As a student's page does by itself, when it had to hold its text until Canvas answered.
    if (!/<div id="live"[^>]* data-held/.test(tab.first.html)) return tab;
    return {
      ...tab,
      landing: await tab.get(
        /name="kith-session"[^>]* data-url="([^"]+)"/.exec(tab.first.html)![1]!,
      ),
    };
  }

  /** Follows a page that leads to Canvas's consent, and authorises as this user. */
  async function consent(relay: HttpPage, userId: string): Promise<Tab> {
    const form = { url: String(relayedTo(relay)), fields: {} };
    const granted = await postForm(form, { Cookie: sim.cookieFor(userId) });
    return tabOf(config.url, await pageOf(await fetch(granted.headers.get('location')!)));
  }

  async function stored(canvasId = course.id): Promise<StoredCourse> {
    return (await Courses.findOne({ schoolId: (school as School).id, canvasId }).lean())!;
  }

  /** Waits until the worker has nothing left to do for the course. Throws if it failed. */
  async function settled(courseId = course.id): Promise<StoredCourse> {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(50)) {
      const { key, work, generation } = await stored(courseId);
      // A batch would wait a minute for more.
      if (work.edits > (generation?.edits ?? 0) && work.dueAt! > Date.now())
        await requestWork(key, 'rescore');
      if (await hasWork(key)) continue;
      const now = await stored(courseId);
      const { sync } = now;
      if (sync.state === 'failed') throw new Error(`The sync failed: ${sync.error}`);
      return now;
    }
    throw new Error('The sync did not finish.');
  }

  /** A course's key sets its moment in the hour. This one gets no hourly sync while tests run. */
  async function addOffTheHour(canvasId: string) {
    const own = world.courses.find(({ id }) => id === canvasId);
    if (!own || !school || (await stored(canvasId))) return;
    const launched = { schoolId: school.id, contextId: contextIdOf(own), canvasId, name: own.name };
    const added = await noteLaunch({ ...launched, staffId: null });
    const now = Date.now();
    const connected = { ...added, connection: { userId: '', dead: false, since: now } };
    let { key } = added;
    while (nextVisit({ ...connected, key }, now) < now + 30 * MINUTE) key = randomUUID();
    await Courses.updateOne({ key: added.key }, { key });
    await Jobs.updateOne({ 'data.courseKey': added.key }, { 'data.courseKey': key });
  }

  return {
    world,
    course,
    cast,
    planted,
    /** Enrolled students with nothing planted in them. */
    ordinaryIds: idsWithRole(course, 'student').filter((id) => !plantedIds.has(id)),
    sim,
    school: school as School,
    launch,
    consent,
    stored,
    settled,
    /** The teacher launches and connects Canvas. Gives their tab once the first sync is done. */
    async connect({ userId = cast.teacher, courseId = course.id, wait = true } = {}) {
      await addOffTheHour(courseId);
      const launched = await launch(userId, { courseId });
      const answer = await launched.post('/connect');
      const tab = relayedTo(answer) ? await consent(answer, userId) : launched;
      if (!tab.token || answer.status >= 400) throw new Error(`Not connected: ${tab.landing.text}`);
      if (wait) await settled(courseId);
      return tab;
    },
    async sync(work: Exclude<Work, 'none' | 'active'> = 'full', courseId = course.id) {
      await requestWork((await stored(courseId)).key, work);
      return settled(courseId);
    },
  };
}

export type Campus = Awaited<ReturnType<typeof startCampus>>;

/** Each of jest's workers empties and reuses one database, which its job processes have open. */
async function openEmptyDatabase() {
  const { TEST_MONGODB_URI: server, TEST_DATABASE_PREFIX, JEST_WORKER_ID } = process.env;
  const uri = withDatabase(server!, `${TEST_DATABASE_PREFIX}${JEST_WORKER_ID}`);
  process.env.TEST_STACK_URI = uri;
  await openDatabase(uri);
  const collections = await mongoose.connection.db!.collections();
  await Promise.all(collections.map((collection) => collection.deleteMany({})));
  return uri;
}

/** An empty database, Kith with its worker, and one registered school. One per test file. */
export async function startStack(options: CampusOptions = {}, mongodbUri?: string) {
  const config = await localConfig(mongodbUri ?? (await openEmptyDatabase()));
  const kith = await startKith(config, { web: true, worker: false });
  let worker = await startWorker(config);
  const campuses = [await startCampus(config, options)];
  return {
    ...campuses[0]!,
    config,
    campuses,
    /** Runs `work` while no worker does. */
    async withoutWorker(work: () => unknown) {
      await worker.stop();
      try {
        await work();
      } finally {
        worker = await startWorker(config);
      }
    },
    /** Another school on the same Kith. The same sample options give it the very same ids. */
    async addCampus(more: CampusOptions = options) {
      campuses.push(await startCampus(config, more));
      return campuses.at(-1)!;
    },
    async stop() {
      await worker.stop();
      await kith.close();
      await Promise.all(campuses.map(({ sim }) => sim.stop()));
    },
  };
}

export type Stack = Awaited<ReturnType<typeof startStack>>;
