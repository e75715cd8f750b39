import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { MongoMemoryReplSet } from 'mongodb-memory-server-core';
import mongoose from 'mongoose';
import { localConfig } from '../../server/cli/demo-wiring.ts';
import { findMongod } from '../../server/demo/mongodb.ts';
import { closeDatabase, openDatabase } from '../../server/store/database.ts';
import type { Config } from '../../server/system/config.ts';
import { serve, stop } from '../support/processes.ts';
import type { Measured } from '../support/processes.ts';

type Role = 'web' | 'worker';

export interface Cluster {
  config: Config;
  /** Kills the role's older process with SIGKILL, and starts a new one. */
  crash(role: Role): Promise<void>;
  killPrimary(): Promise<void>;
  /** Gives how many processes had ended without being told to. */
  stop(): Promise<number>;
}

/** Two web processes behind a balancer and two workers, on a replica set of three, all on loopback. */
export async function startCluster(): Promise<Cluster> {
  const replicas = await MongoMemoryReplSet.create({
    binary: await findMongod(),
    replSet: {
      count: 3,
      storageEngine: 'wiredTiger',
      configSettings: { electionTimeoutMillis: 3000 },
    },
  });
  const config = await localConfig(replicas.getUri('kith'));
  await openDatabase(config.mongodbUri);

  const running: Record<Role, (Measured & { port: number })[]> = { web: [], worker: [] };
  const add = async (role: Role): Promise<void> => {
    const { port } = await localConfig(config.mongodbUri);
    running[role].push({ ...(await serve({ ...config, port }, role)), port });
  };
  for (const role of ['web', 'web', 'worker', 'worker'] as const) await add(role);

  let turn = 0;
  const balancer = createServer((client) => {
    const { port } = running.web[turn++ % running.web.length]!;
    pipeline(client, connect(port, '127.0.0.1'), client, () => undefined);
  });
  await once(balancer.listen(config.port, '127.0.0.1'), 'listening');

  return {
    config,
    async crash(role) {
      await stop(running[role].shift()!, 'SIGKILL');
      await add(role);
    },
    async killPrimary() {
      const { primary } = (await mongoose.connection.db!.command({ hello: 1 })) as {
        primary: string;
      };
      const server = replicas.servers.find(({ instanceInfo }) =>
        primary.endsWith(`:${instanceInfo!.port}`),
      );
      server!.instanceInfo!.instance.mongodProcess!.kill('SIGKILL');
    },
    async stop() {
      const all = [...running.web, ...running.worker];
      const ended = all.filter(({ child }) => child.exitCode !== null).length;
      balancer.close();
      await Promise.allSettled(all.map((each) => stop(each)));
      await closeDatabase();
      await replicas.stop();
      return ended;
    },
  };
}
