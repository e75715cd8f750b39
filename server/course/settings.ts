import type { Deadlines, Id } from './record.ts';
import type { Span, Time } from './time.ts';

/** What a course asks in each discussion. A day is 1 for Monday, or null for Canvas's due date. */
export interface RequirementRule {
  firstPostDay: number | null;
  replies: number;
  repliesDay: number | null;
}

/** What staff set for one discussion, in place of the rule. */
export interface OwnRequirement extends Deadlines {
  discussionId: Id;
  /** False if it asks nothing. */
  required: boolean;
  replies: number;
}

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
  /** Null until staff confirm one. */
  requirementRule: RequirementRule | null;
  /** Staff have chosen to have no rule, so Kith proposes none. */
  ruleDeclined: boolean;
  ownRequirements: OwnRequirement[];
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
  requirementRule: null,
  ruleDeclined: false,
  ownRequirements: [],
  listLength: 10,
  suggestions: true,
  staffDigest: false,
  studentDigest: false,
};
