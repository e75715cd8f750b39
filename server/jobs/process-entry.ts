// Runs in each process of the pool in `processes.ts`.
import { constants, getPriority, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { joinDatabase } from '../store/database.ts';
import { UserError } from '../system/user-error.ts';

export interface TaskCall {
  uri: string;
  module: string;
  name: string;
  args: unknown[];
  /** Collects garbage often, for about a third less memory and a third more CPU. */
  savesMemory: boolean;
}

/** An error's class does not survive the copy, so one that is meant for a user travels as text. */
export type TaskAnswer = { result: unknown } | { refusal: string };

// Pages come first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
// A killed parent takes its jobs with it. On Ctrl+C, it hands them back first.
process.on('disconnect', () => process.exit());
process.on('SIGINT', () => undefined);

export default async function runTask(call: TaskCall): Promise<TaskAnswer> {
  const { uri, module, name, args, savesMemory } = call;
  setFlagsFromString(`--heap-growing-percent=${savesMemory ? 20 : 200}`);
  await joinDatabase(uri);
  const task = ((await import(module)) as Record<string, unknown>)[name];
  if (typeof task !== 'function') throw new Error(`${module} has no function ${name}.`);
  try {
    return { result: await Reflect.apply(task, undefined, args) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  }
}
