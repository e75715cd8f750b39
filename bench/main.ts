import { fork } from 'node:child_process';
import { once } from 'node:events';
import { isMissed, tableOf, UNFINISHED } from './figures.ts';
import type { Outcome } from './figures.ts';

const NAMES = ['sync', 'embedding', 'topics', 'pages', 'scale', 'faults', 'live', 'flags'];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !NAMES.includes(name.split(':')[0]!));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${NAMES.join(', ')}.`);
  process.exit(2);
}

process.env.LOG_LEVEL ??= 'silent';
const outcomes: Outcome[] = [];
for (const name of asked.length > 0 ? asked : NAMES) {
  const child = fork('bench/support/run-one.ts', [name], { serialization: 'advanced' });
  child.on('message', (outcome: Outcome) => {
    outcomes.push(outcome);
    // With the progress, so that a run that is cut short still leaves what it had measured.
    console.error(tableOf(outcome));
  });
  await once(child, 'close');
  if (child.exitCode !== 0) outcomes.push({ title: name, figures: [UNFINISHED] });
}

const figures = outcomes.flatMap((outcome) => outcome.figures);
const missed = figures.filter(isMissed).length;
console.log(`\nAll figures\n${outcomes.map(tableOf).join('\n')}`);
console.log(`\n${missed === 0 ? 'Every target was met.' : `Targets missed: ${missed}.`}`);
process.exitCode = missed === 0 ? 0 : 1;
