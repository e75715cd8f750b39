import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { localConfig } from '../../server/cli/demo-wiring.ts';
import type { Time } from '../../server/course/time.ts';
import { startMongo, withDatabase } from '../../server/demo/mongodb.ts';
import { createChance } from '../../server/demo/sample/chance.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { createClock } from '../../server/demo/world/clock.ts';
import { startCampus } from '../../test/support/stack.ts';
import type { Campus } from '../../test/support/stack.ts';
import type { HttpPage, Tab } from '../../test/support/tab.ts';
import { until } from '../support/processes.ts';
import { addNewPosts } from './new-posts.ts';
import { cpuSecondsOf, watchMemory } from '../support/process-tree.ts';
import { registerSchool, startServer } from './server.ts';
import type { EndedJob, KithServer } from './server.ts';
import type { Version } from './versions.ts';

const SEED = 7;
const PATIENCE_SECONDS = 900;
/** For what a job leaves behind, such as its log line and its garbage. */
const AFTERMATH_MS = 500;

export interface Cost {
  /** CPU-seconds of all Kith's processes. */
  seconds: number;
  /** MongoDB's. */
  databaseSeconds: number;
  jobs: EndedJob[];
}

/** One version of Kith with a database and a Canvas of its own, and a course that it has synced. */
export interface Deployment {
  version: Version;
  campus: Campus;
  teacher: Tab;
  server: KithServer;
  /** What `work` costs, up to the end of every job that it causes. */
  costOf(work: () => Promise<unknown>): Promise<Cost>;
  /** Makes the hourly sync due now. */
  requestSync(): Promise<unknown>;
  /** As if the last sync were some minutes ago, so that a launch refreshes the course at once. */
  skipRest(): Promise<void>;
  isBusy(): Promise<boolean>;
  addNewPosts(): void;
  /** Runs `work` while the server is replaced by one that runs no jobs. It is the last thing to do. */
  withoutWorker<T>(work: (server: KithServer) => Promise<T>): Promise<T>;
}

export interface CourseShape {
  students: number;
  /** Both versions get the course as it was generated for this moment. */
  now: Time;
}

/** Also gives the peak memory of Kith's processes together, from their start. */
export async function withDeployment<T>(
  version: Version,
  shape: CourseShape,
  use: (deployment: Deployment) => Promise<T>,
): Promise<{ result: T; megabytes: number }> {
  const world = generateWorld({ ...shape, seed: SEED });
  world.clock = createClock();
  const chance = createChance(SEED);
  const mongo = await startMongo();
  const config = await localConfig(withDatabase(mongo.uri, `kith-bench-${randomUUID()}`));
  const behaviour = { throttleStatus: null };
  const campus = await startCampus(config, { world, behaviour, school: false });
  let server = await startServer(version.root, config);
  const peakMemory = watchMemory(server.pid);
  await version.openDatabase(config.mongodbUri);
  const database = version.Courses.db.db!;

  const databaseSeconds = async (): Promise<number> => {
    const { extra_info: used } = (await database.command({ serverStatus: 1 })) as {
      extra_info: { user_time_us: number; system_time_us: number };
    };
    return (used.user_time_us + used.system_time_us) / 1e6;
  };

  try {
    await registerSchool(version.root, config, campus.sim);
    const teacher = await campus.connect({ wait: false });
    const { key } = await version.Courses.findOne().orFail().lean();
    const isBusy = (): Promise<boolean> => {
      server.checkHealth();
      return version.hasWork(key);
    };
    const settle = async (): Promise<void> => {
      do {
        await until(async () => !(await isBusy()), PATIENCE_SECONDS);
        await sleep(AFTERMATH_MS);
      } while (await isBusy());
    };
    await settle();

    const result = await use({
      ...{ version, campus, teacher, server, isBusy },
      async costOf(work) {
        await settle();
        const before = [await databaseSeconds(), cpuSecondsOf(server.pid), server.jobs.length];
        await work();
        await settle();
        return {
          seconds: cpuSecondsOf(server.pid) - before[1]!,
          databaseSeconds: (await databaseSeconds()) - before[0]!,
          jobs: server.jobs.slice(before[2]),
        };
      },
      requestSync: () => version.requestWork(key, 'routine'),
      async skipRest() {
        await version.Courses.updateOne({ key }, { 'work.restedAt': 0 });
      },
      addNewPosts() {
        addNewPosts(world.course, chance);
      },
      async withoutWorker(work) {
        await server.stop();
        server = await startServer(version.root, config, '--only', 'web');
        return work(server);
      },
    });
    return { result, megabytes: peakMemory() };
  } finally {
    await server.stop();
    await database.dropDatabase();
    await version.closeDatabase();
    await Promise.all([campus.sim.stop(), mongo.stop()]);
  }
}

/** A quick error is not a quick page. */
export function checked(page: HttpPage, what: string): HttpPage {
  if (page.status >= 300) throw new Error(`${what} answered ${page.status}: ${page.text}`);
  return page;
}

/** With their text, which a page holds back until Canvas has confirmed it. */
export function hasCards({ html }: HttpPage): boolean {
  return /<article [^>]*suggestion[^]*?class="excerpt"/.test(html);
}
