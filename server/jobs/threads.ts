import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Piscina } from 'piscina';

/** `.ts` when run from source, `.js` once built. */
const EXTENSION = extname(import.meta.url);
const TYPESCRIPT_LOADER = new URL('../../scripts/register-tsx.js', import.meta.url);

let pool: Piscina | undefined;

/**
 * Calls a module's export in another thread, so that pages stay quick meanwhile.
 * `module` is its URL without the extension. Input and result are copied.
 */
export function runInThread<Result>(
  module: URL,
  name: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<Result> {
  pool ??= new Piscina({
    minThreads: 0,
    // At least two, so that one huge course cannot hold up all the small ones.
    maxThreads: Math.min(4, Math.max(2, availableParallelism() - 1)),
    idleTimeout: 60_000,
    niceIncrement: 10,
    ...(EXTENSION === '.ts' && { execArgv: ['--import', TYPESCRIPT_LOADER.href] }),
  });
  return pool.run(input, { filename: module.href + EXTENSION, name, signal }) as Promise<Result>;
}

export async function closeThreads(): Promise<void> {
  const closing = pool;
  pool = undefined;
  await closing?.destroy();
}
