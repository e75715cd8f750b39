// What a process and all its descendants use, read from Linux's /proc.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { sum } from 'd3-array';
import { UserError } from '../../server/system/user-error.ts';

const TICKS_PER_SECOND = 100;
const SAMPLE_MS = 50;

export function requireProc(): void {
  if (!existsSync(`/proc/self/task/${process.pid}/children`))
    throw new UserError('This benchmark measures processes through /proc, so it needs Linux.');
}

/** Gives `otherwise` for a process or thread that has just ended. */
function unlessGone<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ESRCH') return otherwise;
    throw error;
  }
}

function procFile(path: string): string {
  return unlessGone(() => readFileSync(`/proc/${path}`, 'utf8'), '');
}

export function treeOf(pid: number): number[] {
  const children = unlessGone(() => readdirSync(`/proc/${pid}/task`), []).flatMap(
    (thread) => procFile(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [],
  );
  return [pid, ...children.map(Number).flatMap(treeOf)];
}

/** User and system time so far, of every thread, and of the descendants that have ended too. */
export function cpuSecondsOf(root: number): number {
  const ticks = treeOf(root).flatMap((pid) => {
    const stat = procFile(`${pid}/stat`);
    // After the command's name: utime, stime, cutime and cstime.
    return stat.slice(stat.lastIndexOf(')')).split(' ').slice(12, 16).map(Number);
  });
  return sum(ticks) / TICKS_PER_SECOND;
}

/** Watches the sum of the resident sizes. The result ends the watch, and gives its peak in MB. */
export function watchMemory(root: number): () => number {
  const ownPeaks = new Map<number, number>();
  let peak = 0;
  const kilobytesOf = (pid: number): number => {
    const status = procFile(`${pid}/status`);
    const [ownPeak = 0, resident = 0] = [/VmHWM:\s*(\d+)/, /VmRSS:\s*(\d+)/].map((field) =>
      Number(field.exec(status)?.[1] ?? 0),
    );
    // A record that a process set between two samples counts as if it still stood.
    const hasRisen = ownPeak > (ownPeaks.get(pid) ?? 0);
    ownPeaks.set(pid, ownPeak);
    return hasRisen ? ownPeak : resident;
  };
  const sample = (): void => {
    peak = Math.max(peak, sum(treeOf(root), kilobytesOf));
  };
  const timer = setInterval(sample, SAMPLE_MS).unref();
  return () => {
    clearInterval(timer);
    sample();
    return (peak * 1024) / 1e6;
  };
}
