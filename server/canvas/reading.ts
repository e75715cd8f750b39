import type { CourseFacts, Id } from '../course/record.ts';
import type { Permitted } from '../course/redaction.ts';
import type { Time } from '../course/time.ts';
import type { Categories } from './course-details.ts';
import type { EnrolmentRow } from './enrolments.ts';
import type { Faults } from './faults.ts';
import type { Mark } from './marks.ts';
import type { Observer } from './observer.ts';
import type { CourseSource, Opening } from './source.ts';

export interface TopicMarks {
  /** Null when the entries must be read again whatever the list says. */
  entries: Mark | null;
  audience: Mark;
  /** The last request for the entries failed. */
  failing?: boolean;
  /** Canvas's whole reply about the entries, which need not be parsed again while it is the same. */
  view?: Mark;
  /** The entries' HTML, which need not be converted again while it is the same. */
  messages?: Mark;
  /** The same for the text of a topic that a student opened. */
  opening?: Mark;
}

/** What the next sync needs besides the facts. It holds no text and no student's id. */
export interface Memory {
  rosterAt: Time;
  /** Null once the facts have been cut down to other choices than they were read under. */
  choices: Mark | null;
  /** Who is enrolled, and in which sections and groups. */
  roster: Mark;
  modules: Mark;
  topics: Record<Id, TopicMarks>;
  assignments: Record<Id, Mark>;
  submissionsAt: Time;
  /** The term's dates for students, where they bind the course. */
  term?: Opening;
}

export interface CanvasReading {
  facts: CourseFacts;
  memory: Memory;
}

/** On a launch, hourly and nightly. Each reads what the one before does, and more. */
export type Depth = 'active' | 'routine' | 'full';

export type ReadChoices = Permitted;

/** The topics in which a page has found Canvas to differ from the last reading. */
export interface Doubts {
  entries: Id[];
  audiences: Id[];
}

export interface ReadOptions extends ReadChoices {
  courseId: Id;
  now: Time;
  depth: Depth;
  previous: CanvasReading | null;
  doubts?: Doubts;
  observer?: Observer;
  onCategories?: (categories: Categories) => Promise<void>;
  /** Called if the sync reads the roster. */
  onEnrolments?: (rows: EnrolmentRow[]) => void;
  onProgress?: (fraction: number, step: string) => void;
}

/** One reading of one course. */
export interface Sync extends ReadOptions, CourseSource {
  faults: Faults;
}

/** Counts a request towards the progress bar. */
export type TrackProgress = <T>(work: Promise<T>) => Promise<T>;
