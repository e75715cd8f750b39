// Plain JavaScript with no imports from packages: it runs before they are installed.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const succeeds = (command) =>
  spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status === 0;

function stop(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    stop(
      `Kith needs Node 20.19 or later, and this is ${process.versions.node}. Install a newer one.`,
    );
  }
}

function installPackages() {
  const installed = statSync('node_modules/.package-lock.json', { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync('package-lock.json').mtimeMs) return;
  console.error('Installing packages...');
  if (!succeeds('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error')) {
    stop('The packages could not be installed. Check that npm can reach its registry.');
  }
}

async function installChromium() {
  const { chromiumOnPath } = await import('./chromium.js');
  const { chromium } = await import('playwright-core');
  if ((await chromiumOnPath()) || existsSync(chromium.executablePath())) return;
  console.error('Installing Chromium...');
  const fromDebian = () =>
    process.getuid?.() === 0 &&
    existsSync('/etc/debian_version') &&
    succeeds('apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium');
  if (!fromDebian() && !succeeds('npx playwright-core install chromium')) {
    stop('The browser tests need Chromium. Install it, so that `chromium` is on PATH.');
  }
}

checkNode();
installPackages();
console.error('Building...');
if (!succeeds('npm run --silent build')) stop('The build failed: see the errors above.');
if (process.argv.includes('--browser')) await installChromium();
