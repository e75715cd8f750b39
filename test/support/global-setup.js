import { randomUUID } from 'node:crypto';
import { tsImport } from 'tsx/esm/api';

export default async function startSharedMongo() {
  const { startMongo } = await tsImport('../../server/demo/mongodb.ts', import.meta.url);
  globalThis.sharedMongo = await startMongo();
  process.env.TEST_MONGODB_URI = globalThis.sharedMongo.uri;
  process.env.TEST_DATABASE_PREFIX = `kith-test-${randomUUID().slice(0, 8)}-`;
  process.env.LOG_LEVEL ??= 'silent';
}
