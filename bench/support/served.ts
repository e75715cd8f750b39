import { randomUUID } from 'node:crypto';
import mongoose from 'mongoose';
import { localConfig } from '../../server/cli/demo-wiring.ts';
import { startMongo, withDatabase } from '../../server/demo/mongodb.ts';
import { closeDatabase, openDatabase } from '../../server/store/database.ts';
import type { Config } from '../../server/system/config.ts';
import { startCampus } from '../../test/support/stack.ts';
import type { Campus, CampusOptions } from '../../test/support/stack.ts';
import { watchMemory } from './process-tree.ts';
import { serve, stop } from './processes.ts';

/** Runs `work` against `npm start` in a process of its own. Also gives the peak memory of all its processes. */
export async function withServedKith<T>(
  options: CampusOptions,
  work: (campus: Campus, config: Config) => Promise<T>,
): Promise<{ result: T; megabytes: number }> {
  const mongo = await startMongo();
  const config = await localConfig(withDatabase(mongo.uri, `kith-bench-${randomUUID()}`));
  await openDatabase(config.mongodbUri);
  const campus = await startCampus(config, options);
  const kith = await serve(config);
  const peakMemory = watchMemory(kith.child.pid!);
  try {
    const result = await work(campus, config);
    return { result, megabytes: peakMemory() };
  } finally {
    await stop(kith);
    await campus.sim.stop();
    await mongoose.connection.dropDatabase();
    await closeDatabase();
    await mongo.stop();
  }
}
