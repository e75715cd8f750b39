import { randomUUID } from 'node:crypto';
import mongoose from 'mongoose';
import { localConfig } from '../../server/cli/demo-wiring.ts';
import { startMongo, withDatabase } from '../../server/demo/mongodb.ts';
import { closeDatabase, openDatabase } from '../../server/store/database.ts';
import type { Config } from '../../server/system/config.ts';
import { startCampus } from '../../test/support/stack.ts';
import type { Campus, CampusOptions } from '../../test/support/stack.ts';
import type { Tab } from '../../test/support/tab.ts';
import type { Figure } from '../figures.ts';
import { serve, stop } from '../support/processes.ts';

export interface Server {
  addCampus(options: CampusOptions): Promise<Campus>;
  pid(): number;
  /** Gives how many seconds it took to end. */
  stop(signal: NodeJS.Signals): Promise<number>;
  start(): Promise<void>;
}

/** Runs a scenario against one `npm start`, which it may stop and start again. */
export async function withServer(
  settings: Partial<Config>,
  scenario: (server: Server) => Promise<Figure[]>,
): Promise<Figure[]> {
  const mongo = await startMongo();
  const uri = withDatabase(mongo.uri, `kith-bench-${randomUUID()}`);
  const config = { ...(await localConfig(uri)), ...settings };
  await openDatabase(uri);
  const campuses: Campus[] = [];
  let kith = await serve(config);
  try {
    return await scenario({
      async addCampus(options) {
        campuses.push(await startCampus(config, options));
        return campuses.at(-1)!;
      },
      pid: () => kith.child.pid!,
      async stop(signal) {
        const start = performance.now();
        await stop(kith, signal);
        return (performance.now() - start) / 1000;
      },
      async start() {
        kith = await serve(config);
      },
    });
  } finally {
    await stop(kith);
    for (const { sim } of campuses) await sim.stop();
    await mongoose.connection.dropDatabase();
    await closeDatabase();
    await mongo.stop();
  }
}

export function launchAdmin({ launch, cast }: Campus): Promise<Tab> {
  return launch(cast.admin, { placement: 'account_navigation' });
}

type Target = Pick<Figure, 'atLeast' | 'atMost'>;

export const count = (name: string, value: number, target: Target = {}): Figure => ({
  name,
  value,
  unit: '',
  ...target,
});

export const holds = (name: string, isTrue: boolean): Figure =>
  count(name, Number(isTrue), { atLeast: 1 });

export const seconds = (name: string, value: number, target: Target = {}): Figure => ({
  ...count(name, value, target),
  unit: 's',
});
