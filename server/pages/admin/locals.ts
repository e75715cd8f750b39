import type { FoundStudent } from '../../actions/records/find-student.ts';
import type { CourseHealth } from '../../actions/sync/health.ts';
import type { Time } from '../../course/time.ts';
import type { listAudit } from '../../store/audit.ts';
import type { CourseCheck } from '../../store/course-checks.ts';
import type { Category, StoredCourse } from '../../store/courses.ts';
import type { DateFormats } from '../format/dates.ts';
import type { Paging } from '../format/paging.ts';
import type { FigureRow, FigureTotals } from './figures.ts';

/** What `adminPage` adds to each page's own locals. */
export interface AdminLocals {
  tabs: { path: string; label: string }[];
  dates: DateFormats;
}

export interface ApiKeyLocals {
  redirectUri: string;
  scopes: string[];
  keyId: string | undefined;
  fault: string | null;
}

export interface AuditLocals {
  user: string;
  entries: (Awaited<ReturnType<typeof listAudit>>[number] & { what: string })[];
  /** The address of the next page. */
  more: string | null;
}

export interface CheckLocals {
  check: CourseCheck | null;
  courseName: string;
  summary: string;
}

export interface CoursesLocals {
  hasWorker: boolean;
  total: number;
  faults: number;
  search: string;
  courses: CourseHealth[];
  paging: Paging;
}

export interface ParticipationLocals {
  /** In the whole school. */
  courseCount: number;
  filters: { name: string; label: string; chosen: string; choices: Category[] }[];
  /** The chosen courses by term or by sub-account, and then all of them. */
  grouping: string;
  groups: { name: string; path: string | null; totals: FigureTotals }[];
  courses: (FigureRow & { day: (at: Time) => string })[];
  paging: Paging;
  query: string;
  fewest: number;
}

export interface RecordsLocals {
  chosenCourse: StoredCourse | undefined;
  student: FoundStudent | undefined;
  /** The name and value by which the forms say what was chosen. */
  field: string[] | undefined;
  confirmation: string;
  /** Why the chosen person cannot be erased. */
  refusal: string | null;
  /** The erasure that was just asked for is complete. */
  erased: boolean;
  /** What is still being erased, in words. */
  unfinished: string[];
  /** This page's own address. */
  again: string;
  hasWorker: boolean;
}

export interface PrivacyLocals {
  switches: { name: string; on: boolean; label: string; hint: string }[];
  retentionDays: number;
  saved: boolean;
  replaced: string[];
  drawn: string;
}
