import { partsOf } from './parts.ts';
import { timeCommands } from './scale/commands.ts';
import { measureCapacity, timeJobs } from './scale/jobs.ts';
import { fillLectureHall } from './scale/lecture-hall.ts';
import { timeSuggestions } from './scale/suggestions.ts';

/** `jobs` is last, since it moves the clock. */
export const PARTS = partsOf({
  suggestions: timeSuggestions,
  commands: timeCommands,
  sizing: measureCapacity,
  hall: fillLectureHall,
  jobs: timeJobs,
});
