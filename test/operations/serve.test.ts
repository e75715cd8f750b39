import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { withDatabase } from '../../server/demo/mongodb.ts';

const asModule = (code: string) => `data:text/javascript,${encodeURIComponent(code)}`;

/** Names each module on standard error as it loads. */
const LIST_MODULES = asModule(`
  import { register } from 'node:module';
  register(${JSON.stringify(
    asModule(`
      import { writeSync } from 'node:fs';
      export function load(url, context, next) {
        writeSync(2, url + '\\n');
        return next(url, context);
      }`),
  )});`);

test('in production `kith serve` loads nothing that the Dockerfile leaves out, and stops on SIGTERM', async () => {
  const uri = withDatabase(process.env.TEST_MONGODB_URI!, `kith-test-${randomUUID()}`);
  const env = {
    NODE_ENV: 'production',
    KITH_URL: 'https://kith.example.edu',
    KITH_SECRET: randomUUID() + randomUUID(),
    KITH_HOST: '127.0.0.1',
    PORT: '0',
    MONGODB_URI: uri,
  };
  const command = ['--import', 'tsx', '--import', LIST_MODULES, 'server/cli/main.ts', 'serve'];
  const child = spawn(process.execPath, command, { env });
  const [errors, exited] = [text(child.stderr), once(child, 'exit')];
  child.stdout.on('data', (lines) => String(lines).includes('"started"') && child.kill('SIGTERM'));
  const [code] = await exited;
  const connection = await mongoose.createConnection(uri).asPromise();
  await connection.dropDatabase();
  await connection.close();

  const loaded = (await errors).split('\n').map((url) => url.replace(process.cwd(), ''));
  expect(code).toBe(0);
  expect(loaded).toContain('file:///server/jobs/worker.ts');
  const demo = /server\/demo\/|cli\/demo-|node_modules\/(mongodb-memory-server-core|which)\//;
  expect(loaded.filter((url) => demo.test(url))).toEqual([]);
});
