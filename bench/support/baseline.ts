import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from '../../server/demo/conda.ts';
import { UserError } from '../../server/system/user-error.ts';

/** The commit that gains in speed are measured against. */
export const BASELINE = 'cc44408';

/** Builds that commit with its own packages, on first use. Gives its folder. */
export function buildBaseline(): string {
  const root = join(CACHE, `kith-${BASELINE}`);
  const finished = join(root, 'built');
  if (existsSync(finished)) return root;
  if (spawnSync('git', ['cat-file', '-e', `${BASELINE}^{commit}`]).status !== 0) {
    throw new UserError(
      `This benchmark compares with commit ${BASELINE}, which git cannot find here. Run it in a clone with the whole history: \`git fetch --unshallow\` completes a shallow one.`,
    );
  }
  console.error(`Building commit ${BASELINE} in ${root} (first run only)...`);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  const run = (command: string, ...args: string[]): void => {
    execFileSync(command, args, { cwd: root, stdio: ['ignore', 2, 2] });
  };
  execFileSync('git', ['archive', '--output', join(root, 'source.tar'), BASELINE]);
  run('tar', '-xf', 'source.tar');
  run('node', 'scripts/set-up.js');
  writeFileSync(finished, '');
  return root;
}
