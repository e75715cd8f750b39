import { setImmediate } from 'node:timers/promises';

/** In milliseconds. */
const LONGEST_TURN = 15;

/** Visits every item, and lets other requests run between them. */
export async function forEachInTurns<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
): Promise<void> {
  await setImmediate();
  let turnEnd = performance.now() + LONGEST_TURN;
  for (const item of items) {
    visit(item);
    if (performance.now() < turnEnd) continue;
    await setImmediate();
    turnEnd = performance.now() + LONGEST_TURN;
  }
  await setImmediate();
}

/** Runs a generator to its end in the same way, and gives what it returns. */
export async function finishInTurns<Result>(work: Generator<void, Result>): Promise<Result> {
  let result!: Result;
  function* steps(): Generator<void> {
    result = yield* work;
  }
  await forEachInTurns(steps(), () => undefined);
  return result;
}
