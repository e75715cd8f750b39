import { setTimeout as sleep } from 'node:timers/promises';

export async function until(holds: () => unknown) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(50))
    if (Date.now() > deadline) throw new Error(`Never came true: ${holds}`);
}
