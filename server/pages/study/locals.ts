import type { Time } from '../../course/time.ts';

export interface StudyLocals {
  students: number;
  fewest: number;
  limited: boolean;
  hasGrades: boolean;
  mayChooseGrades: boolean;
  isUnderWay: boolean;
  /** The as-of time of a report that is waiting to be downloaded. */
  readyAsOf: Time | null;
}
