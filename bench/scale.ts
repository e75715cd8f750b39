import { UserError } from '../server/system/user-error.ts';
import type { Figure } from './figures.ts';
import { timeCommands } from './scale/commands.ts';
import { measureCapacity, timeJobs } from './scale/jobs.ts';
import { fillLectureHall } from './scale/lecture-hall.ts';
import { run as timeSuggestions } from './suggestions.ts';

// Suggestions come first, while this process's peak memory is still theirs.
const SECTIONS = {
  suggestions: timeSuggestions,
  commands: timeCommands,
  jobs: timeJobs,
  sizing: measureCapacity,
  hall: fillLectureHall,
};

export async function run(section?: string): Promise<Figure[]> {
  const names = Object.keys(SECTIONS);
  if (section !== undefined && !names.includes(section))
    throw new UserError(`There is no section "${section}". Choose from: ${names.join(', ')}.`);
  const figures: Figure[] = [];
  for (const [name, measure] of Object.entries(SECTIONS)) {
    if (name !== (section ?? name)) continue;
    console.error(`  ${name}`);
    figures.push(...(await measure()));
  }
  return figures;
}
