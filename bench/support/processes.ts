import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../server/system/config.ts';

/** The built command, as users run it. */
export const KITH = 'dist/cli/main.js';

export interface Usage {
  seconds: number;
  megabytes: number;
  output: string;
}

export interface Measured {
  child: ChildProcess;
  /** Settles when the process ends. */
  usage: Promise<Usage>;
}

export function startNode(args: string[], env: Record<string, string> = {}): Measured {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', './bench/support/peak-memory.js', ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const read = (pipe: number): Promise<string> => text(child.stdio[pipe] as Readable);
  const usage = Promise.all([read(1), read(2), read(3), once(child, 'exit')]).then(
    ([output, errors, kilobytes]) => {
      if (child.exitCode) throw new Error(`${args.join(' ')} failed: ${errors}`);
      return {
        seconds: (performance.now() - start) / 1000,
        megabytes: Number(kilobytes) / 1024,
        output,
      };
    },
  );
  return { child, usage };
}

export function environmentOf(config: Config): Record<string, string> {
  const { url, port, secrets, mongodbUri } = config;
  return {
    KITH_URL: url,
    PORT: String(port),
    KITH_SECRET: secrets[0],
    MONGODB_URI: mongodbUri,
    KITH_PROXIES: '0',
    KITH_JOB_MEMORY_MB: String(config.jobMemoryMb),
  };
}

export function isReady({ port }: Config): Promise<boolean> {
  return fetch(`http://127.0.0.1:${port}/readyz`).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** Starts `kith serve`, and waits until it is ready. */
export async function serve(config: Config, only?: 'web' | 'worker'): Promise<Measured> {
  const served = startNode(
    [KITH, 'serve', ...(only ? ['--only', only] : [])],
    environmentOf(config),
  );
  await Promise.race([served.usage, until(() => isReady(config), 60)]);
  return served;
}

export function stop(
  { child, usage }: Measured,
  signal: NodeJS.Signals = 'SIGTERM',
): Promise<Usage> {
  child.kill(signal);
  return usage;
}

export async function until(
  holds: () => Promise<boolean>,
  seconds: number,
  pause = 100,
): Promise<void> {
  const deadline = Date.now() + 1000 * seconds;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Still waiting after ${seconds} s.`);
    await sleep(pause);
  }
}
