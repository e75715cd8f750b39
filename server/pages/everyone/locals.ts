import type { ParticipationCounts } from '../../analysis/participation.ts';
import type { Receipt } from '../follow-ups/receipt.ts';
import type { LabelledFlag } from '../follow-ups/state.ts';
import type { Badge } from '../format/labels.ts';
import type { Paging } from '../format/paging.ts';
import type { PersonView } from '../format/person.ts';
import type { Column, RosterQuery } from './roster.ts';

export interface RosterRow extends ParticipationCounts {
  person: PersonView;
  flags: LabelledFlag[];
  badges: Badge[];
  sparkline: string;
  points: number;
}

export interface EveryoneLocals {
  hasStudents: boolean;
  receipt: Receipt | null;
  query: RosterQuery;
  queryWith: (changes: Partial<RosterQuery & { page: number }>) => string;
  shows: { value: RosterQuery['show']; label: string; count: number }[];
  columns: Column[];
  rows: RosterRow[];
  found: string;
  paging: Paging;
  mayMessage: boolean;
}
