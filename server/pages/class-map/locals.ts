import type { PersonView } from '../format/person.ts';
import type { Drawing } from './drawing.ts';
import type { WorkingTimeRow } from './working-times.ts';

export type Arrangement = 'network' | 'similarity';

export interface Period {
  value: string;
  label: string;
  /** The indexes of its first and last week. Null for the whole course. */
  weeks: [number, number] | null;
}

export interface DotPath {
  isFlagged: boolean;
  isolated: boolean;
  path: string;
}

export interface ClassMapLocals {
  hasStudents: boolean;
  periods: Period[];
  period: Period;
  arrangement: Arrangement;
  drawing: Drawing;
  dotPaths: DotPath[];
  summary: string;
  isolates: PersonView[];
  isolateCount: number;
  /** Null on the map of who talks with whom. */
  workingTimes: WorkingTimeRow[] | null;
}
