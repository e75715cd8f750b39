import { partsOf } from './parts.ts';
import type { Part } from './parts.ts';
import { timeCommands } from './scale/commands.ts';
import { measureCapacity, timeJobs } from './scale/jobs.ts';
import { fillLectureHall } from './scale/lecture-hall.ts';
import { timeSuggestions } from './scale/suggestions.ts';

export const PARTS: Part[] = partsOf({
  suggestions: timeSuggestions,
  commands: timeCommands,
  jobs: timeJobs,
  sizing: measureCapacity,
  hall: fillLectureHall,
});
