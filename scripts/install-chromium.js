import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { chromiumOnPath } from './chromium.js';

const succeeds = (command) =>
  spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;

const fromDebian = () =>
  process.getuid?.() === 0 &&
  existsSync('/etc/debian_version') &&
  succeeds('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium');

if (!(await chromiumOnPath()) && !existsSync(chromium.executablePath())) {
  console.error('Installing Chromium...');
  if (!fromDebian() && !succeeds('npx playwright-core install chromium')) {
    console.error('\nThe browser tests need Chromium. Install it, so that `chromium` is on PATH.');
    process.exit(1);
  }
}
