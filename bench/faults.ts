import { UserError } from '../server/system/user-error.ts';
import { crashingCourse } from './faults/crash.ts';
import { digestOutage } from './faults/digest.ts';
import { killedErasure } from './faults/erasure.ts';
import { hangingSchool } from './faults/hang.ts';
import { kills } from './faults/kills.ts';
import type { Figure } from './figures.ts';

/** `digest` is last, since it moves the clock. */
const SCENARIOS: Record<string, () => Promise<Figure[]>> = {
  kills,
  erasure: killedErasure,
  crash: crashingCourse,
  hang: hangingSchool,
  digest: digestOutage,
};

export async function run(section?: string): Promise<Figure[]> {
  const names = Object.keys(SCENARIOS);
  if (section !== undefined && !names.includes(section))
    throw new UserError(`There is no scenario "${section}". Choose from: ${names.join(', ')}.`);
  const figures: Figure[] = [];
  for (const name of section ? [section] : names) {
    console.error(`  ${name}`);
    for (const figure of await SCENARIOS[name]!())
      figures.push({ ...figure, name: `${name}: ${figure.name}` });
  }
  return figures;
}
