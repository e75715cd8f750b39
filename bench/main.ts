import { isMissed, tableOf } from './figures.ts';
import type { Outcome } from './figures.ts';
import { runBenchmark } from './support/benchmark.ts';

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
  // Printed with the progress too, so that a run that is cut short leaves what it had measured.
  const ended = await runBenchmark(name, (outcome) => {
    console.error(tableOf(outcome));
  });
  outcomes.push(...ended);
}

const figures = outcomes.flatMap((outcome) => outcome.figures);
const missed = figures.filter(isMissed).length;
console.log(`\nAll figures\n${outcomes.map(tableOf).join('\n')}`);
console.log(`\n${missed === 0 ? 'Every target was met.' : `Targets missed: ${missed}.`}`);
process.exitCode = missed === 0 ? 0 : 1;
