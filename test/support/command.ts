import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { jest } from '@jest/globals';
import type { Command } from 'commander';
import mongoose from 'mongoose';
import type { Config } from '../../server/system/config.ts';

export const envFor = ({ url, mongodbUri, secrets }: Config, more = {}) => ({
  ...process.env,
  ...{ KITH_URL: url, MONGODB_URI: mongodbUri, KITH_SECRET: secrets[0], ...more },
});

/** Runs `kith` in a process of its own. The promise has that as its `child`. */
export const spawnKith = (env: NodeJS.ProcessEnv, ...words: string[]) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'server/cli/main.ts', ...words], {
    env,
  });

/** Runs a command in this process, which is far quicker. Gives what it prints, then its exit code. */
export async function runCommand(env: NodeJS.ProcessEnv, command: Command, ...words: string[]) {
  let printed = '';
  const replaced = jest.replaceProperty(process, 'env', env);
  const spies = [
    jest.spyOn(console, 'log').mockImplementation((line = '') => void (printed += `${line}\n`)),
    // The connection is the test's too.
    jest.spyOn(mongoose, 'disconnect').mockResolvedValue(),
  ];
  try {
    await command.parseAsync(words, { from: 'user' });
    return `${printed}exit ${process.exitCode ?? 0}`;
  } finally {
    process.exitCode = 0;
    replaced.restore();
    for (const spy of spies) spy.mockRestore();
  }
}
