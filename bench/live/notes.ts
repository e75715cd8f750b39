import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE } from '../../server/course/time.ts';
import type { Tab } from '../../test/support/tab.ts';
import { checked } from './deployment.ts';
import type { Cost, Deployment } from './deployment.ts';
import type { Measurement } from './measurement.ts';
import { cpuSecondsOf } from '../support/process-tree.ts';

const NOTES = 20;

/** The form's request, and the page that it leads to. */
async function saveNote(tab: Tab): Promise<void> {
  const formKey = randomUUID();
  const text = `I want to finish a first draft of my project by Friday (${formKey}).`;
  const page = checked(await tab.post('/student/notes', { formKey, text }), 'Saving a note');
  if (!page.html.includes(text)) throw new Error('The page does not show the note.');
}

async function minuteOfNotes(kith: Deployment, tabs: Tab[]): Promise<Cost> {
  // The refresh that the launches asked for is not the notes' work. A sync takes it in.
  await kith.costOf(() => kith.requestSync());
  const cost = await kith.costOf(() =>
    Promise.all(
      tabs.map(async (tab, index) => {
        await sleep((index * MINUTE) / NOTES);
        await saveNote(tab);
      }),
    ),
  );
  // The course's real hourly sync can fall in this minute, though not in the next one too.
  return cost.jobs.every(({ work }) => work === 'rescore') ? cost : minuteOfNotes(kith, tabs);
}

/** Twenty students each save a note, three seconds apart. It leaves Kith without its worker. */
export async function measureNotes(kith: Deployment): Promise<Measurement[]> {
  const { launch, ordinaryIds } = kith.campus;
  const tabs = await Promise.all(ordinaryIds.slice(0, NOTES).map((id) => launch(id)));
  const { seconds, databaseSeconds, jobs } = await minuteOfNotes(kith, tabs);
  const rescores = jobs.filter(({ scored }) => scored !== false).length;

  const ownSeconds = await kith.withoutWorker(async ({ pid }) => {
    // The first round warms the new process up.
    for (const tab of tabs) await saveNote(tab);
    const before = cpuSecondsOf(pid);
    for (const tab of tabs) await saveNote(tab);
    return cpuSecondsOf(pid) - before;
  });

  const unit = 'CPU-ms';
  const each = (total: number): number => (1000 * total) / NOTES;
  return [
    { name: 'a note, with its share of rescores', value: each(seconds), unit, timesLess: 20 },
    { name: 'a note, with its share of rescores: MongoDB', value: each(databaseSeconds), unit },
    { name: "a note's request and page alone", value: each(ownSeconds), unit },
    { name: `rescores for ${NOTES} notes in a minute`, value: rescores, unit: '', atMost: 2 },
    {
      name: 'the rest of that minute, for each rescore',
      value: (1000 * (seconds - ownSeconds)) / rescores,
      unit,
    },
  ];
}
