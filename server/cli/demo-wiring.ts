import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import mongoose from 'mongoose';
import { oauthRedirectUri } from '../actions/connection/canvas-access.ts';
import { addSchool } from '../actions/schools/register.ts';
import type { NewSchool } from '../actions/schools/register.ts';
import { scopesFor } from '../canvas/scopes.ts';
import { startMongo, withDatabase } from '../demo/mongodb.ts';
import type { MongoServer } from '../demo/mongodb.ts';
import type { Simulator } from '../demo/simulator/simulator.ts';
import { toolConfig } from '../lti/tool-config.ts';
import type { School } from '../store/schools.ts';
import { readConfig } from '../system/config.ts';
import type { Config } from '../system/config.ts';
import { startKith } from './start.ts';

/** Kith's address is part of its settings, so its port must be known before it listens. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Settings for a throwaway Kith. To a browser, localhost and 127.0.0.1 are different sites. */
export async function localConfig(mongodbUri: string): Promise<Config> {
  const port = String(await freePort());
  return readConfig({
    KITH_URL: `http://localhost:${port}`,
    PORT: port,
    KITH_SECRET: randomBytes(32).toString('base64'),
    KITH_PROXIES: '0',
    MONGODB_URI: mongodbUri,
  });
}

/** Starts Kith and its worker on a database of their own, which is dropped when they stop. */
export async function startLocalKith(
  given?: MongoServer,
): Promise<{ config: Config; stop: () => Promise<void> }> {
  const mongo = given ?? (await startMongo());
  const config = await localConfig(withDatabase(mongo.uri, `kith-demo-${randomUUID()}`));
  const kith = await startKith(config, { web: true, worker: true });
  return {
    config,
    async stop() {
      await kith.close();
      // A server started here goes with its data, and Ctrl+C may have ended it already.
      if (given ?? process.env.MONGODB_URI) await dropDatabase(config.mongodbUri);
      await mongo.stop();
    },
  };
}

async function dropDatabase(uri: string): Promise<void> {
  const connection = await mongoose.createConnection(uri).asPromise();
  await connection.dropDatabase();
  await connection.close();
}

/** Does on both sides what an admin would: the LTI key, and an API key with enforced scopes. */
export async function installKith(
  config: Config,
  simulator: Simulator,
  details: Partial<NewSchool> = {},
): Promise<School> {
  const { apiKey, ltiKey } = simulator;
  const school = await addSchool(config, {
    name: simulator.world.name,
    canvasUrl: simulator.url,
    selfHosted: true,
    clientId: ltiKey.clientId,
    deploymentIds: [ltiKey.deploymentId],
    rootDeploymentId: ltiKey.deploymentId,
    apiKey,
    ...details,
  });
  simulator.installTool(toolConfig(config, school.id));
  apiKey.redirectUris = [oauthRedirectUri(config)];
  apiKey.scopes = scopesFor(school.switches);
  return school;
}
