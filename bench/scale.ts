import type { Figure } from './figures.ts';
import { timeCommands } from './scale/commands.ts';
import { measureCapacity, timeJobs } from './scale/jobs.ts';
import { fillLectureHall } from './scale/lecture-hall.ts';
import { run as timeSuggestions } from './suggestions.ts';

export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  // Suggestions come first, while this process's peak memory is still theirs.
  for (const part of [timeSuggestions, timeCommands, timeJobs, measureCapacity, fillLectureHall]) {
    console.error(`  ${part.name}`);
    figures.push(...(await part()));
  }
  return figures;
}
