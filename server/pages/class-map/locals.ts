import type { Span } from '../../course/time.ts';
import type { PersonView } from '../format/person.ts';
import type { Drawing } from './drawing.ts';

export type Arrangement = 'network' | 'similarity';

export interface Period {
  value: string;
  label: string;
  span: Span;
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
}
