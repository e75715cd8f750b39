import { setTimeout as sleep } from 'node:timers/promises';
import { ROUTES } from '../../test/support/routes.ts';
import { pathsFor } from '../../test/support/tour.ts';
import { checked } from './deployment.ts';
import type { Deployment } from './deployment.ts';
import type { Measurement } from './measurement.ts';
import { PRESENT } from './versions.ts';

const BETWEEN_PAGES_MS = 100;

/** Every staff and student page is opened in turn: before, all through and after a whole sync. */
export async function measureStalls(kith: Deployment): Promise<Measurement[]> {
  const { campus, teacher, server, version } = kith;
  const [studentId] = campus.ordinaryIds as [string];
  const student = await campus.launch(studentId);
  const pages = pathsFor(ROUTES, studentId).filter(
    ({ audience }) => audience === 'staff' || audience === 'student',
  );
  let opened = 0;
  const openEveryPage = async (): Promise<void> => {
    for (const { audience, path } of pages) {
      const page = await (audience === 'staff' ? teacher : student).get(path);
      // The baseline lacks the pages that were added since.
      if (page.status === 404 && version !== PRESENT) continue;
      checked(page, path);
      opened++;
      await sleep(BETWEEN_PAGES_MS);
    }
  };

  await openEveryPage();
  kith.addNewPosts();
  const { jobs } = await kith.costOf(async () => {
    checked(await teacher.post('/settings/sync'), 'Sync now');
    while (await kith.isBusy()) await openEveryPage();
  });
  if (!jobs.some(({ work }) => work === 'full')) throw new Error('No whole sync ran.');
  await openEveryPage();

  return [
    { name: 'pages opened', value: opened, unit: '' },
    {
      name: "longest stall of the web process's event loop",
      value: await server.takeLongestStall(),
      unit: 'ms',
      atMost: 150,
    },
  ];
}
