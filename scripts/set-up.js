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
  const isCurrent = installed && installed.mtimeMs >= statSync('package-lock.json').mtimeMs;
  // A production install is enough for the demo, and a server may be running from it.
  const isEnough = !process.argv.includes('--dev') || existsSync('node_modules/jest');
  if (isCurrent && isEnough) return;
  console.error('Installing packages...');
  if (!succeeds('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error')) {
    stop('The packages could not be installed. Check that npm can reach its registry.');
  }
}

checkNode();
installPackages();
console.error('Building...');
if (!succeeds('npm run --silent build')) stop('The build failed: see the errors above.');
