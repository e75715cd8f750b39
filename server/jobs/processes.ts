import { addAbortListener } from 'node:events';
import { extname } from 'node:path';
import { Tinypool } from 'tinypool';
import { MINUTE, SECOND } from '../course/time.ts';
import { databaseUri } from '../store/database.ts';
import { log } from '../system/log.ts';
import { UserError } from '../system/user-error.ts';
import type { TaskAnswer, TaskCall } from './process-entry.ts';

/** `.ts` when run from source, `.js` once built. */
const EXTENSION = extname(import.meta.url);
/** One for each job that a worker can run at once, and one for a page's export. */
const MOST_PROCESSES = 14;
/** How long a task that has been asked to stop has, before it is killed. */
const GRACE = 4 * SECOND;

/** A task's process ended under it, as one does that passes its memory limit. */
export class ProcessDied extends Error {
  override name = 'ProcessDied';
}

let pool: Tinypool | undefined;
let memoryFlags: string[] = [];

/** Holds for processes from the next pool on. */
export function limitProcessMemory(megabytes: number): void {
  memoryFlags = [`--max-old-space-size=${megabytes}`];
}

function startPool(): Tinypool {
  const started = new Tinypool({
    runtime: 'child_process',
    serialization: 'advanced',
    filename: new URL(`process-entry${EXTENSION}`, import.meta.url).href,
    minThreads: 1,
    maxThreads: MOST_PROCESSES,
    idleTimeout: 5 * MINUTE,
    // With a fixed threshold, glibc gives large blocks back as soon as they are freed.
    env: { MALLOC_MMAP_THRESHOLD_: String(2 ** 20), ...process.env },
    execArgv: [
      // Collecting garbage in parallel costs more CPU, and nobody waits on these processes' pauses.
      '--single-threaded-gc',
      // A full collection drops the compiled code of closures, so every job compiles much anew.
      '--max-inlined-bytecode-size-cumulative=300',
      // Most of what a job makes lives long, so a larger young heap only takes room.
      '--max-semi-space-size=8',
      ...memoryFlags,
      ...(EXTENSION === '.ts' ? ['--import', 'tsx'] : []),
    ],
  });
  return started.on('error', (error: unknown) => {
    log.warn({ err: error }, 'an idle job process ended');
  });
}

async function run(
  module: URL,
  call: Omit<TaskCall, 'uri' | 'module'>,
  options: NonNullable<Parameters<Tinypool['run']>[1]> & { signal?: AbortSignal },
): Promise<unknown> {
  pool ??= startPool();
  const whole: TaskCall = { ...call, uri: databaseUri(), module: module.href + EXTENSION };
  const answer = (await pool.run(whole, options).catch((cause: unknown) => {
    options.signal?.throwIfAborted();
    throw new ProcessDied(`The process of ${call.name} died.`, { cause });
  })) as TaskAnswer;
  if ('refusal' in answer) throw new UserError(answer.refusal);
  if ('error' in answer) throw answer.error;
  return answer.result;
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
  const call = { name, args, savesMemory, stopsItself: false };
  return (await run(module, call, { signal })) as Awaited<ReturnType<Task>>;
}

/** The same for a task whose last argument is a signal. An abort first asks it to stop, by that. */
export async function runStoppably<Task extends (...args: never[]) => unknown>(
  module: URL,
  name: string,
  args: Parameters<Task> extends [...infer Others, AbortSignal] ? Others : never,
  signal: AbortSignal,
): Promise<Awaited<ReturnType<Task>>> {
  signal.throwIfAborted();
  const kill = new AbortController();
  let tell: ((message: string) => void) | undefined;
  const timers: NodeJS.Timeout[] = [];
  const listening = addAbortListener(signal, () => {
    // Repeated, since the task may not have begun.
    timers.push(setInterval(() => tell?.('SIGTERM'), 50));
    timers.push(setTimeout(kill.abort.bind(kill), GRACE));
  });
  try {
    const call = { name, args, savesMemory: true, stopsItself: true };
    const channel = { onMessage: (send: typeof tell) => (tell = send) };
    return (await run(module, call, { signal: kill.signal, channel })) as Awaited<ReturnType<Task>>;
  } finally {
    listening[Symbol.dispose]();
    timers.forEach(clearTimeout);
  }
}

export async function closeProcesses(): Promise<void> {
  const closing = pool;
  pool = undefined;
  await closing?.destroy();
}
