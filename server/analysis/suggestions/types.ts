import type { Id } from '../../course/record.ts';

export interface Suggestion {
  /** Under post-first, before the student has posted, the offer is the prompt's topic. */
  target: { kind: 'thread' | 'prompt'; id: Id };
  /** True, and gives away no flag, class or note of anyone else. */
  reason: string;
}

export interface StudentSuggestions {
  /** The most relevant threads not yet joined, best first. */
  relevant: Id[];
  /** After the constraints, best first. Those past `CARD_COUNT` replace dismissed cards. */
  suggested: Suggestion[];
}

export const CARD_COUNT = 5;

export type Suggestions = Map<Id, StudentSuggestions>;
