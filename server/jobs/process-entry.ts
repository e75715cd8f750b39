// Runs in each process of the pool in `processes.ts`.
import { writeFile } from 'node:fs/promises';
import { constants, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { joinDatabase } from '../store/database.ts';
import { UserError } from '../system/user-error.ts';

export interface TaskCall {
  uri: string;
  module: string;
  name: string;
  args: unknown[];
  /** Collects garbage often, for less memory and more CPU. */
  savesMemory: boolean;
  /** The task takes a signal as its last argument, by which it is asked to stop. */
  stopsItself: boolean;
}

/** An error's class does not survive the copy, so one that is meant for a user travels as text. */
export type TaskAnswer = { result: unknown } | { refusal: string } | { error: unknown };

// Pages come first: for the CPU and, where Linux has to kill a process, for memory.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
await writeFile('/proc/self/oom_score_adj', '1000').catch(() => undefined);
// A killed parent takes its jobs with it. On Ctrl+C, it hands them back first.
process.on('disconnect', () => process.exit());
process.on('SIGINT', () => undefined);

export default async function runTask(call: TaskCall): Promise<TaskAnswer> {
  const { uri, module, name, args, savesMemory, stopsItself } = call;
  setFlagsFromString(`--heap-growing-percent=${savesMemory ? 5 : 200}`);
  const stopping = new AbortController();
  const stop = (message: unknown): void => {
    if (message === 'SIGTERM') stopping.abort();
  };
  // A process manager signals every process of the service. The parent sends the same by message.
  if (stopsItself) process.on('SIGTERM', stop).on('message', stop);
  try {
    await joinDatabase(uri);
    const task = ((await import(module)) as Record<string, unknown>)[name];
    if (typeof task !== 'function') throw new Error(`${module} has no function ${name}.`);
    const all = stopsItself ? [...args, stopping.signal] : args;
    return { result: await Reflect.apply(task, undefined, all) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message };
    // Without its cause and other fields, which may not be fit to copy.
    const { message, stack } = error instanceof Error ? error : new Error(String(error));
    return { error: Object.assign(new Error(message), { stack }) };
  } finally {
    process.off('SIGTERM', stop).off('message', stop);
  }
}
