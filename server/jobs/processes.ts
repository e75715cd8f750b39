import { extname } from 'node:path';
import { Tinypool } from 'tinypool';
import { MINUTE } from '../course/time.ts';
import { databaseUri } from '../store/database.ts';
import { log } from '../system/log.ts';
import { UserError } from '../system/user-error.ts';
import type { TaskAnswer, TaskCall } from './process-entry.ts';

/** `.ts` when run from source, `.js` once built. */
const EXTENSION = extname(import.meta.url);
/** One for each job that a worker runs at once, and one for a page's report or export. */
const MOST_PROCESSES = 6;

let pool: Tinypool | undefined;

function startPool(): Tinypool {
  const started = new Tinypool({
    runtime: 'child_process',
    serialization: 'advanced',
    filename: new URL(`process-entry${EXTENSION}`, import.meta.url).href,
    minThreads: 1,
    maxThreads: MOST_PROCESSES,
    idleTimeout: 5 * MINUTE,
    env: process.env as Record<string, string>,
    // Collecting garbage in parallel costs more CPU, and nobody waits on these processes' pauses.
    execArgv: ['--single-threaded-gc', ...(EXTENSION === '.ts' ? ['--import', 'tsx'] : [])],
  });
  return started.on('error', (error: unknown) => {
    log.warn({ err: error }, 'an idle job process ended');
  });
}

/**
 * Calls a module's export in another process, which has the database open. Pages stay quick
 * meanwhile, and outlive a task that runs out of memory. `module` is its URL without the
 * extension. Arguments and result are copied. An abort kills the process.
 */
export async function runInProcess<Task extends (...args: never[]) => unknown>(
  module: URL,
  name: string,
  args: Parameters<Task>,
  { signal, savesMemory = true }: { signal?: AbortSignal; savesMemory?: boolean } = {},
): Promise<Awaited<ReturnType<Task>>> {
  pool ??= startPool();
  const call: TaskCall = {
    uri: databaseUri(),
    module: module.href + EXTENSION,
    name,
    args,
    savesMemory,
  };
  const answer = (await pool.run(call, { signal })) as TaskAnswer;
  if ('refusal' in answer) throw new UserError(answer.refusal);
  return answer.result as Awaited<ReturnType<Task>>;
}

export async function closeProcesses(): Promise<void> {
  const closing = pool;
  pool = undefined;
  await closing?.destroy();
}
