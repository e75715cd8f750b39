// What Kith gets for `tinypool` under jest: the same pool of real processes, left running for the next
// test file. Loading Kith into a new process costs more than most files' tests.
import { databaseUri } from '../../server/store/database.ts';

const { Tinypool: Pool, pools } = globalThis.acrossFiles();

export function Tinypool(options) {
  if (databaseUri() !== process.env.TEST_STACK_URI) return new Pool(options);
  // A process keeps its database and its flags for life.
  const key = [databaseUri(), ...options.execArgv].join(' ');
  if (!pools.has(key)) {
    const pool = new Pool({ ...options, env: { ...options.env } });
    // A process may still end after Kith has let go of the pool.
    const destroy = async () => pool.removeAllListeners('error').on('error', () => {});
    pools.set(key, Object.assign(pool, { destroy }));
  }
  return pools.get(key);
}

export function signalJobProcesses(signal: NodeJS.Signals) {
  for (const pool of pools.values()) for (const { process } of pool.threads) process.kill(signal);
}
