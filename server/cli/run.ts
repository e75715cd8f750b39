import type { Command } from 'commander';
import { UserError } from '../system/user-error.ts';
import { printable } from './output.ts';

/** Runs a command on the process's arguments. A failure that its user can mend gets no stack trace. */
export async function runCommand(command: Command): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    process.exit(0);
  });

  try {
    await command.parseAsync();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(`kith: ${error.message.split('\n').map(printable).join('\n')}`);
    process.exit(1);
  }
}
