// A review made with a rubric leaves no comment. Only this route shows it, and with no time.
import { z } from 'zod';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { AssignmentRow } from './assignment-row.ts';
import { id } from './fields.ts';
import { gapsFrom } from './gaps.ts';
import { readListing } from './lists.ts';
import type { Listing } from './lists.ts';
import type { Sync } from './reading.ts';

export const reviewRow = z.object({ user_id: id, assessor_id: id, workflow_state: z.string() });

export interface Reviews extends Listing<{ ownerId: Id; assessorId: Id }> {
  /** Dates one that has not been seen before, given when the work was handed in. */
  dateOf: (submittedAt: Time | null) => Time;
}

/** The completed ones. */
export async function readReviews(sync: Sync, assignment: AssignmentRow): Promise<Reviews> {
  const { client, courseId, previous, now } = sync;
  const call = { route: 'peerReviews' as const, ids: [courseId, assignment.id] };
  const { rows, isWhole } = await readListing(client, call, reviewRow);
  const isWitnessed =
    previous?.memory.assignments[assignment.id] !== undefined &&
    gapsFrom(previous, ['rubric-reviews']).length === 0;
  return {
    rows: rows
      .filter((row) => row.workflow_state === 'completed')
      .map((row) => ({ ownerId: row.user_id, assessorId: row.assessor_id })),
    isWhole,
    // Dating a term's reviews to the first sync would make everyone look connected today.
    dateOf: (submittedAt) => {
      const earliest = Math.max(assignment.due_at ?? 0, submittedAt ?? 0);
      return isWitnessed || earliest === 0 ? now : Math.min(now, earliest);
    },
  };
}
