import type { Span, Time } from './time.ts';

/** What the staff of one course have chosen. */
export interface CourseSettings {
  /** These two override Canvas's dates. */
  startAt: Time | null;
  endAt: Time | null;
  breaks: Span[];
  /** Silence in these raises no flag, and they are never suggested. A root covers its groups. */
  excludedTopicIds: string[];
  /** Null until staff have chosen: Kith then uses the topics that it would propose. */
  goalTopicIds: string[] | null;
  goalAssignmentIds: string[];
  /** The two assessments whose difference is the grade gain. Null keeps grades out of Kith. */
  grades: { firstAssignmentId: string; secondAssignmentId: string } | null;
  listLength: number;
  suggestions: boolean;
  staffDigest: boolean;
  studentDigest: boolean;
}

export const DEFAULT_SETTINGS: CourseSettings = {
  startAt: null,
  endAt: null,
  breaks: [],
  excludedTopicIds: [],
  goalTopicIds: null,
  goalAssignmentIds: [],
  grades: null,
  listLength: 10,
  suggestions: true,
  staffDigest: false,
  studentDigest: false,
};
