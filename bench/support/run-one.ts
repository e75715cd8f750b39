// Each benchmark gets a process of its own, so that none inherits another's memory or warm code.
import { UserError } from '../../server/system/user-error.ts';
import { UNFINISHED } from '../figures.ts';
import type { Figure, Outcome } from '../figures.ts';
import type { Part } from '../parts.ts';

const [name, section] = process.argv[2]!.split(':') as [string, string?];
const { PARTS } = (await import(`../${name}.ts`)) as { PARTS: Part[] };

const known = PARTS.flatMap(({ sections }) => sections);
if (section !== undefined && !known.includes(section)) {
  const choice = known.length > 0 ? `Choose from: ${known.join(', ')}.` : 'It has none.';
  console.error(`${name} has no section "${section}". ${choice}`);
  process.exit(2);
}

for (const { sections, measure } of PARTS) {
  if (section !== undefined && !sections.includes(section)) continue;
  const chosen = section === undefined ? sections : [section];
  const label = chosen.length > 0 ? `${name}:${chosen.join(', ')}` : name;
  console.error(`\nRunning ${label}...`);
  const start = performance.now();
  let figures: Figure[];
  try {
    figures = await measure(chosen);
  } catch (error) {
    console.error(error instanceof UserError ? error.message : error);
    figures = [UNFINISHED];
  }
  const title = `${label} (took ${Math.round((performance.now() - start) / 1000)} s)`;
  await new Promise((sent) => process.send!({ title, figures } satisfies Outcome, sent));
}
process.exit(0);
