import { fork } from 'node:child_process';
import { once } from 'node:events';
import { UNFINISHED } from '../figures.ts';
import type { Outcome } from '../figures.ts';

/** Runs `NAME` or `NAME:SECTION` in a process of its own, and tells of each part as it ends. */
export async function runBenchmark(
  name: string,
  onEnded?: (outcome: Outcome) => void,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  const child = fork('bench/support/run-one.ts', [name], { serialization: 'advanced' });
  child.on('message', (outcome: Outcome) => {
    outcomes.push(outcome);
    onEnded?.(outcome);
  });
  await once(child, 'close');
  return child.exitCode === 0 ? outcomes : [...outcomes, { title: name, figures: [UNFINISHED] }];
}
