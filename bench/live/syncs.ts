import { median, range } from 'd3-array';
import type { Tab } from '../../test/support/tab.ts';
import { timed } from '../figures.ts';
import { checked, hasCards } from './deployment.ts';
import type { Cost, Deployment } from './deployment.ts';
import type { Measurement } from './measurement.ts';

const ROUNDS = 3;

async function hourlySync(kith: Deployment): Promise<Cost> {
  const cost = await kith.costOf(() => kith.requestSync());
  if (cost.jobs.length === 0) throw new Error('No sync ran.');
  return cost;
}

async function millisecondsFor(tab: Tab, path: string): Promise<number> {
  const { result, seconds } = await timed(() => tab.get(path));
  checked(result, path);
  const isFilled =
    path === '/student' ? hasCards(result) : result.html.includes('href="/students/');
  if (!isFilled) throw new Error(`${path} shows no results: ${result.text}`);
  return 1000 * seconds;
}

function costsOf(name: string, costs: Cost[], timesLess: number): Measurement[] {
  const unit = 'CPU-s';
  return [
    { name, value: median(costs, (cost) => cost.seconds)!, unit, timesLess },
    { name: `${name}: MongoDB`, value: median(costs, (cost) => cost.databaseSeconds)!, unit },
  ];
}

/** Hourly syncs, and the page that is opened first after one. */
export async function measureSyncs(kith: Deployment): Promise<Measurement[]> {
  const { campus, teacher } = kith;
  const students = await Promise.all(
    campus.ordinaryIds.slice(0, ROUNDS).map((id) => campus.launch(id)),
  );
  // A template's first use belongs to the start of the process, and not to a sync.
  await millisecondsFor(teacher, '/this-week');

  const unchanged: Cost[] = [];
  while (unchanged.length < ROUNDS) unchanged.push(await hourlySync(kith));

  const changed: Cost[] = [];
  const firstAfterSync = async (tab: Tab, path: string): Promise<number> => {
    kith.addNewPosts();
    const cost = await hourlySync(kith);
    if (cost.jobs.every(({ scored }) => scored === false)) throw new Error('No post was found.');
    changed.push(cost);
    return millisecondsFor(tab, path);
  };
  const [ofStaff, ofStudents]: [number[], number[]] = [[], []];
  for (const round of range(ROUNDS)) {
    ofStaff.push(await firstAfterSync(teacher, '/this-week'));
    ofStudents.push(await firstAfterSync(students[round]!, '/student'));
  }

  return [
    ...costsOf('hourly sync, nothing changed', unchanged, 3),
    ...costsOf('hourly sync, 1% new posts', changed, 2),
    { name: 'first staff page after a sync', value: median(ofStaff)!, unit: 'ms', timesLess: 5 },
    {
      name: 'first student page after a sync',
      value: median(ofStudents)!,
      unit: 'ms',
      timesLess: 10,
    },
  ];
}
