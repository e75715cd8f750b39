import { once } from 'node:events';
import type { Server } from 'node:http';
import { promisify } from 'node:util';
import express from 'express';
import type { Express } from 'express';
import { secretFault } from '../actions/schools/diagnose.ts';
import { prepareClassifier } from '../analysis/goals/judge.ts';
import { SECOND } from '../course/time.ts';
import { closeProcesses, limitProcessMemory } from '../jobs/processes.ts';
import { startWorker } from '../jobs/worker.ts';
import { createApp } from '../pages/app.ts';
import { monitoringRoutes } from '../pages/shell/monitoring.ts';
import { closeDatabase, openDatabase } from '../store/database.ts';
import type { Config } from '../system/config.ts';
import { log } from '../system/log.ts';
import { UserError } from '../system/user-error.ts';

/** How long requests that are under way get to finish when Kith stops. */
const GRACE = 20 * SECOND;

export interface RunningKith {
  close(): Promise<void>;
}

/** Opens the database and starts the given roles. A process with both also migrates. */
export async function startKith(
  config: Config,
  roles: { web: boolean; worker: boolean },
): Promise<RunningKith> {
  await openDatabase(config.mongodbUri, { upgrade: roles.web && roles.worker });
  // Kith starts anyway: if the secret is lost, its pages are where the API key is entered again.
  const fault = await secretFault(config);
  if (fault) log.error(fault);
  limitProcessMemory(config.jobMemoryMb);
  if (roles.web) prepareClassifier();
  // A worker alone still answers health checks and serves its metrics.
  const server = await listen(
    config,
    roles.web ? createApp(config) : express().use(monitoringRoutes(config)),
  );
  const worker = roles.worker ? await startWorker(config) : null;
  return {
    async close() {
      await Promise.all([drain(server), worker?.stop()]);
      await closeProcesses();
      await closeDatabase();
    },
  };
}

async function listen(config: Config, app: Express): Promise<Server> {
  // The backlog holds a lecture hall that launches at once.
  const server = app.listen(config.port, config.host, 2048);
  // Longer than a proxy's idle time, so that it never reuses a connection that Kith is closing.
  server.keepAliveTimeout = 65 * SECOND;
  try {
    await once(server, 'listening');
  } catch (cause) {
    await closeDatabase();
    throw new UserError(
      `Kith cannot listen on ${config.host}:${config.port}. If the port is in use, set another PORT; otherwise check KITH_HOST.`,
      { cause },
    );
  }
  return server;
}

async function drain(server: Server): Promise<void> {
  const deadline = setTimeout(() => {
    server.closeAllConnections();
  }, GRACE);
  await promisify(server.close.bind(server))();
  clearTimeout(deadline);
}
