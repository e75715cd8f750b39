import type { PersonView } from '../format/person.ts';
import type { ClusterDrawing } from './clusters.ts';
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
  /** One of these two is drawn. */
  drawing: (Drawing & { dotPaths: DotPath[] }) | null;
  clustering: ClusterDrawing | null;
  /** The numbers of the clusters that have been opened, each within the last. */
  opened: number[];
  /** The address of this map with those clusters opened. */
  mapPath: (opened: number[]) => string;
  flaggedIds: Set<string>;
  /** Those on a map that names everyone, for a reader who cannot point at it. */
  members: { person: PersonView; partners: number }[];
  summary: string;
  isolates: PersonView[];
  isolateCount: number;
  /** Null on the map of who talks with whom. */
  workingTimes: WorkingTimeRow[] | null;
}
