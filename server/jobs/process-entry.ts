// Runs in each process of the pool in `processes.ts`.
import { constants, getPriority, setPriority } from 'node:os';
import { joinDatabase } from '../store/database.ts';
import { UserError } from '../system/user-error.ts';

export interface TaskCall {
  uri: string;
  module: string;
  name: string;
  args: unknown[];
}

/** An error's class does not survive the copy, so one that is meant for a user travels as text. */
export type TaskAnswer = { result: unknown } | { refusal: string };

// Pages come first.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
// A killed parent takes its jobs with it. On Ctrl+C, it hands them back first.
process.on('disconnect', () => process.exit());
process.on('SIGINT', () => undefined);

export default async function runTask({ uri, module, name, args }: TaskCall): Promise<TaskAnswer> {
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
