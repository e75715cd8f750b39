import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from 'd3-array';
import { requestWork } from '../../server/store/work.ts';
import type { Campus } from '../../test/support/stack.ts';
import { timed } from '../figures.ts';
import type { Figure } from '../figures.ts';
import { until } from '../support/processes.ts';
import { withServedKith } from '../support/served.ts';

const LAUNCHES = 500;
const WITHIN_MS = 10_000;

async function launchDuringAnalysis(campus: Campus): Promise<Figure[]> {
  await campus.connect({ wait: false });
  await until(async () => (await campus.stored()).generation !== null, 600);
  const { key } = await campus.settled();
  const isAnalysing = async (): Promise<boolean> => (await campus.stored()).sync.progress >= 0.85;
  await requestWork(key, 'full');
  await until(isAnalysing, 600);

  let overlapping = 0;
  const launches = await Promise.all(
    campus.ordinaryIds.slice(0, LAUNCHES).map(async (id, index) => {
      await sleep((index * WITHIN_MS) / LAUNCHES);
      if (await isAnalysing()) overlapping++;
      return timed(async () => {
        const { landing } = await campus.launch(id);
        return landing.status === 200 && /<article [^>]*suggestion/.test(landing.html);
      });
    }),
  );
  return [
    {
      name: 'of 500 launches in 10 s: got their cards',
      value: launches.filter(({ result }) => result).length,
      unit: '',
      atLeast: LAUNCHES,
    },
    {
      name: 'of those, begun during the 5,000-student analysis',
      value: overlapping,
      unit: '',
      atLeast: LAUNCHES,
    },
    {
      name: 'launch to page, 95th percentile',
      value: quantile(launches, 0.95, ({ seconds }) => seconds)!,
      unit: 's',
    },
  ];
}

/** One process serves the launches, of students of the very course that it is analysing. */
export async function fillLectureHall(): Promise<Figure[]> {
  const sample = { students: 5000, postRate: 0.2, groupSize: 0, seed: 47 };
  const { result, megabytes } = await withServedKith(
    { sample, behaviour: { throttleStatus: null } },
    launchDuringAnalysis,
  );
  return [...result, { name: 'that process: peak memory', value: megabytes, unit: 'MB' }];
}
