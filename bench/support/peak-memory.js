// Preloaded into a measured process: reports its peak memory in kB on a pipe of its own.
import { readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

// On Linux, maxRSS starts from the parent's size.
const peak = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : String(process.resourceUsage().maxRSS);

if (isMainThread) process.on('exit', () => writeSync(3, peak()));
