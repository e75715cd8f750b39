import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import which from 'which';

export const CACHE = fileURLToPath(new URL('../../.cache', import.meta.url));

/**
 * The `bin` folder of a cached conda-forge environment, which is made on first use.
 * Null when there is none and no installer is on PATH.
 */
export async function condaBin(name: string, packages: string[]): Promise<string | null> {
  const prefix = join(CACHE, name);
  const bin = join(prefix, 'bin');
  if (existsSync(bin)) return bin;
  const installer = ['micromamba', 'mamba', 'conda'].find((command) =>
    which.sync(command, { nothrow: true }),
  );
  if (!installer) return null;

  console.error(`Installing ${packages.join(', ')} from conda-forge (first run only)...`);
  const channel = ['--override-channels', '-c', 'conda-forge'];
  try {
    await promisify(execFile)(installer, [
      'create',
      '-q',
      '-y',
      '-p',
      prefix,
      ...channel,
      ...packages,
    ]);
  } catch (error) {
    await rm(prefix, { recursive: true, force: true });
    throw error;
  }
  return bin;
}
