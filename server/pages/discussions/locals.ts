import type { Requirement } from '../../course/requirements.ts';
import type { RequirementRule } from '../../course/settings.ts';
import type { Time } from '../../course/time.ts';
import type { Receipt } from '../follow-ups/receipt.ts';
import type { Paging } from '../format/paging.ts';
import type { Proposal } from './proposal.ts';
import type { Subset } from './grid.ts';
import type { StudentRow } from './students.ts';
import type { DiscussionSummary } from './summary.ts';
import type { PromptRow, TermRow } from './term.ts';

/** What stands above both of the term's tables. */
interface TermHeading {
  rule: string | null;
  proposal: Proposal | null;
}

export interface PromptTable {
  prompts: (PromptRow & { isCurrent: boolean })[];
  paging: Paging;
}

export type PromptsLocals = PromptTable & TermHeading;

export interface DesignerLocals extends PromptTable {
  /** Null until Kith has read the course. */
  asOf: string | null;
  day: (at: Time) => string;
  fewest: number;
}

export interface TermLocals extends TermHeading {
  columns: { heading: string; title: string; path: string }[];
  rows: TermRow[];
  order: 'missed' | 'name';
  /** Which run of the discussions is shown, from 1 for the latest. */
  run: Paging;
  paging: Paging;
}

export interface DiscussionLocals {
  receipt: Receipt | null;
  summary: DiscussionSummary;
  proposal: Proposal | null;
  source: Requirement['source'] | null;
  url: string | null;
  neighbours: Record<'earlier' | 'later', { heading: string; path: string } | null>;
  show: Subset;
  choices: { show: Subset; label: string; count: number }[];
  rows: StudentRow[];
  paging: Paging;
}

export interface RuleLocals {
  rule: RequirementRule;
  state: 'confirmed' | 'proposed' | 'none';
  /** For `changesIn`. */
  drawn: string;
  weekdays: string[];
  mostReplies: number;
  timeZone: string;
  saved: boolean;
  discussions: {
    title: string;
    /** Null where it is set in Canvas, or excluded. */
    path: string | null;
    requirement: Requirement | null;
    source: string;
  }[];
  paging: Paging;
}

export interface OwnRequirementLocals {
  discussionTitle: string;
  back: string;
  /** For `changesIn`. */
  drawn: string;
  choice: 'rule' | 'own' | 'none';
  /** What the course's rule asks here. Null if it does not apply. */
  underRule: string | null;
  /** As the form's fields take them. */
  fields: { firstPostDue: string; replies: number; repliesDue: string };
  mostReplies: number;
  timeZone: string;
}
