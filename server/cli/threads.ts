import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import * as tasks from './thread-tasks.ts';

type Tasks = typeof tasks;
type Answer<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** `.ts` when run from source, `.js` once built. */
const EXTENSION = extname(import.meta.url);
/** tsx cannot load TypeScript in a thread. */
const FROM_SOURCE = {
  runtime: 'child_process' as const,
  serialization: 'advanced' as const,
  execArgv: ['--import', 'tsx'],
};
/** Each loads and warms up its own copy of the code, in about 200 MB. */
const MOST_THREADS = 6;

/** Runs a task on each input, on as many cores as there are, or as the work is `worth`. */
export async function mapOnCores<Name extends keyof Tasks>(
  name: Name,
  inputs: Parameters<Tasks[Name]>[0][],
  worth: number,
): Promise<Answer<Name>[]> {
  const threads = Math.floor(Math.min(worth, availableParallelism(), MOST_THREADS));
  if (threads < 2) {
    const task = tasks[name] as (input: unknown) => Promise<Answer<Name>>;
    return Promise.all(inputs.map(task));
  }
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: new URL(`thread-tasks${EXTENSION}`, import.meta.url).href,
    name,
    ...(EXTENSION === '.ts' && FROM_SOURCE),
    minThreads: threads,
    maxThreads: threads,
    // No core is left to collect garbage on the side, so it is done less often.
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
  });
  try {
    return await Promise.all(inputs.map((input) => pool.run(input) as Promise<Answer<Name>>));
  } finally {
    await pool.destroy();
  }
}
