import { setTimeout as sleep } from 'node:timers/promises';
import { quantile, range } from 'd3-array';
import { checked, hasCards } from './deployment.ts';
import type { Deployment } from './deployment.ts';
import type { Measurement } from './measurement.ts';

const LAUNCHES = 500;
const WITHIN_MS = 10_000;

/**
 * A lecture hall. Nobody has opened a page since the last sync, there are new posts since, and the
 * first launch starts the refresh that finds them.
 */
export async function measureLaunches(kith: Deployment): Promise<Measurement[]> {
  const { launch, ordinaryIds } = kith.campus;
  // Also takes in the refresh that this launch asks for.
  await launch(ordinaryIds[0]!);
  kith.addNewPosts();
  await kith.costOf(() => kith.requestSync());
  kith.addNewPosts();
  await kith.skipRest();

  const waits: number[] = [];
  let withCards = 0;
  const { jobs, seconds } = await kith.costOf(() => {
    const start = performance.now();
    return Promise.all(
      range(LAUNCHES).map(async (index) => {
        // Timed from when it was due, so that a launch that starts late is not excused.
        const dueAt = start + (index * WITHIN_MS) / LAUNCHES;
        await sleep(Math.max(0, dueAt - performance.now()));
        const tab = await launch(ordinaryIds.at(-1 - (index % ordinaryIds.length))!);
        waits.push(performance.now() - dueAt);
        if (hasCards(checked(tab.landing, 'A launch'))) withCards++;
        // The page then asks whether its student has written since the last sync.
        const [, topics, written] =
          /data-topics="([^"]+)" data-written="(\w+)"/.exec(tab.landing.html) ?? [];
        if (topics)
          checked(
            await tab.get(`/student/latest?topics=${topics}&written=${written!}`),
            'The check',
          );
      }),
    );
  });
  if (jobs.length === 0) throw new Error('The launches started no refresh.');
  const name = `${LAUNCHES} launches in 10 s`;
  return [
    { name: `${name}: 95th percentile`, value: quantile(waits, 0.95)!, unit: 'ms', timesLess: 3 },
    { name: `${name}: median`, value: quantile(waits, 0.5)!, unit: 'ms' },
    { name: `${name}: all the work`, value: seconds, unit: 'CPU-s' },
    { name: `${name}: pages with cards`, value: withCards, unit: '', atLeast: LAUNCHES },
  ];
}
