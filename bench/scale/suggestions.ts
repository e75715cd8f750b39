import { fork } from 'node:child_process';
import { once } from 'node:events';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import type { Figure } from '../figures.ts';

const NOW = Date.UTC(2026, 2, 13, 18);
const SAMPLE = { now: NOW, students: 5000, postRate: 0.22, groupSize: 0, coursework: false };

/** Measured in a process of its own, so that generating the course adds nothing to the memory. */
export async function timeSuggestions(): Promise<Figure[]> {
  const { record } = generateRecord(SAMPLE);
  const child = fork(new URL('suggestions-process.ts', import.meta.url), {
    execArgv: ['--import', 'tsx'],
    serialization: 'advanced',
  });
  let figures: Figure[] | undefined;
  child.on('message', (answer: Figure[]) => (figures = answer));
  child.send({ record, now: NOW });
  await once(child, 'close');
  if (!figures) throw new Error('The suggestions benchmark ended without figures.');
  return figures;
}
