import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';

export interface Picker {
  heading: string;
  hint: string;
  choices: { name: string; value: Id; label: string; on: boolean; hint: string }[];
}

export interface SettingsLocals {
  settings: CourseSettings;
  timeZone: string;
  term: string;
  days: { start: string; end: string; breaks: { from: string; to: string }[] };
  pickers: Picker[];
  assignments: Course['assignments'];
  longestList: number;
  connectedName: string;
  syncing: boolean;
  saved: boolean;
  replaced: string[];
  drawn: string;
}
