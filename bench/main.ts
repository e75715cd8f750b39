import { fork } from 'node:child_process';
import { once } from 'node:events';
import { isMissed } from './figures.ts';
import type { Figure } from './figures.ts';

const NAMES = ['sync', 'embedding', 'topics', 'pages', 'scale', 'faults', 'live', 'flags'];

const asked = process.argv.slice(2);
const unknown = asked.find(
  (name) => !NAMES.includes(name.replace(/^(live|embedding|faults|scale):.*/, '$1')),
);
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${NAMES.join(', ')}.`);
  process.exit(2);
}

process.env.LOG_LEVEL ??= 'silent';
const results = new Map<string, Figure[]>();
for (const name of asked.length > 0 ? asked : NAMES) {
  console.error(`Running ${name}...`);
  results.set(name, [{ name: 'ran to its end', value: 0, unit: '', atLeast: 1 }]);
  const child = fork('bench/support/run-one.ts', [name], { serialization: 'advanced' });
  await once(
    child.on('message', (figures) => results.set(name, figures as Figure[])),
    'close',
  );
}

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

function verdict(figure: Figure): string {
  const { atLeast, atMost } = figure;
  const bounds = [
    atLeast !== undefined && `at least ${number.format(atLeast)}`,
    atMost !== undefined && `at most ${number.format(atMost)}`,
  ].filter(Boolean);
  return bounds.length === 0 ? '' : `${isMissed(figure) ? 'MISSED' : 'met'}: ${bounds.join(', ')}`;
}

for (const [name, figures] of results) {
  console.log(`\n${name}`);
  const width = Math.max(...figures.map((figure) => figure.name.length));
  for (const figure of figures) {
    const value = `${number.format(figure.value).padStart(10)} ${figure.unit.padEnd(10)}`;
    console.log(`  ${figure.name.padEnd(width)} ${value} ${verdict(figure)}`.trimEnd());
  }
}
process.exit([...results.values()].flat().some(isMissed) ? 1 : 0);
