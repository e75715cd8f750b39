import { setTimeout as sleep } from 'node:timers/promises';
import type { NewSchool } from '../../server/actions/schools/register.ts';
import { installKith, startLocalKith } from '../../server/cli/demo-wiring.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import type { Sample } from '../../server/demo/sample/generate.ts';
import type { SampleOptions } from '../../server/demo/sample/options.ts';
import type { LaunchOptions } from '../../server/demo/simulator/lti/launch.ts';
import type { Behaviour } from '../../server/demo/simulator/school.ts';
import { startSimulator } from '../../server/demo/simulator/simulator.ts';
import { idsWithRole } from '../../server/demo/world/roster.ts';
import type { World } from '../../server/demo/world/types.ts';
import { Courses } from '../../server/store/courses.ts';
import type { StoredCourse } from '../../server/store/courses.ts';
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

/** A database of its own, Kith with its worker, and one registered school. One per process. */
export async function startStack(options: CampusOptions = {}) {
  const shared = process.env.TEST_MONGODB_URI;
  const kith = await startLocalKith(shared ? { uri: shared, stop: async () => {} } : undefined);
  const { config } = kith;
  const campuses = [await startCampus(config, options)];
  return {
    ...campuses[0]!,
    config,
    /** Another school on the same Kith. The same sample options give it the very same ids. */
    async addCampus(more: CampusOptions = options) {
      campuses.push(await startCampus(config, more));
      return campuses.at(-1)!;
    },
    async stop() {
      await kith.stop();
      await Promise.all(campuses.map(({ sim }) => sim.stop()));
    },
  };
}

export type Stack = Awaited<ReturnType<typeof startStack>>;
