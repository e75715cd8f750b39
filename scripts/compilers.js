import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const COMPILERS = ['assemblyscript', 'typescript'];

/**
 * The `node_modules` that holds the compilers. A production install leaves them out, so they then
 * go in a folder of their own, at the versions and checksums of the lock file.
 */
export function findCompilers() {
  if (COMPILERS.every((name) => existsSync(join('node_modules', name))))
    return resolve('node_modules');

  const folder = resolve('.cache/compilers');
  const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const dependencies = Object.fromEntries(COMPILERS.map((name) => [name, devDependencies[name]]));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  writeFileSync(join(folder, 'package-lock.json'), readFileSync('package-lock.json'));
  // The npm that runs this script hands its own options down, such as `--global` and `--dry-run`.
  const here = '--prefix . --global=false --dry-run=false';
  execSync(`npm install ${here} --ignore-scripts --no-audit --no-fund --loglevel=error`, {
    cwd: folder,
    stdio: ['ignore', 'ignore', 2],
  });
  return join(folder, 'node_modules');
}
