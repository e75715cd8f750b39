import type { Time } from '../../../course/time.ts';
import { GOAL_MATCH, WRITING_MATCH } from '../thresholds.ts';
import type { Candidate } from './features.ts';
import type { SparseVector } from './sparse-vector.ts';
import type { StudentRankingFeatures } from './student-features.ts';

function sharedTerms({ wording }: Candidate, { values }: SparseVector): number[] {
  return wording.terms.filter((term) => values[term]! > 0);
}

export function matchesGoal(
  candidate: Candidate,
  { goal }: StudentRankingFeatures,
  now: Time,
): boolean {
  return (
    candidate.goal >= GOAL_MATCH.cosine &&
    now - candidate.thread.opening.createdAt <= GOAL_MATCH.oldest &&
    sharedTerms(candidate, goal).length >= GOAL_MATCH.words
  );
}

/** The terms that it shares with the student's latest posts. None unless it is close to them. */
export function termsInCommon(candidate: Candidate, { writing }: StudentRankingFeatures): number[] {
  if (candidate.writing < WRITING_MATCH.cosine) return [];
  const terms = sharedTerms(candidate, writing);
  // Every offer keeps these, and a copy has none of the spare room that `filter` leaves.
  return terms.length >= WRITING_MATCH.words ? terms.slice() : [];
}
