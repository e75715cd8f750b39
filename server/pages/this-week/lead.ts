import { endOf } from '../../course/requirements.ts';
import { isExcluded } from '../../course/threads.ts';
import { proposalFor } from '../discussions/proposal.ts';
import type { Proposal } from '../discussions/proposal.ts';
import { courseNow, currentDiscussionsFor, discussionsIn, loadGrid } from '../discussions/grid.ts';
import { summarise } from '../discussions/summary.ts';
import type { DiscussionSummary } from '../discussions/summary.ts';
import type { Staff } from '../scope/staff.ts';

/** A course with a discussion for each section can have dozens in a week. */
const MOST_SHOWN = 2;

export interface Lead {
  current: DiscussionSummary[];
  /** How many more are due this week. */
  more: number;
  /** The latest one that has fallen due. */
  previous: DiscussionSummary | null;
  proposal: Proposal | null;
}

/** Null in a week with no discussion. */
export async function loadLead(staff: Staff): Promise<Lead | null> {
  const course = courseNow(staff);
  const current = currentDiscussionsFor(staff);
  if (current.length === 0) return null;
  const previous = discussionsIn(staff.scope).findLast(
    (discussion) =>
      !current.includes(discussion) &&
      !isExcluded(course, discussion.id) &&
      (endOf(course, discussion) ?? Infinity) < staff.now,
  );
  const shown = current.slice(0, MOST_SHOWN);
  const [before, ...summaries] = await Promise.all(
    [previous, ...shown].map(
      async (discussion) => discussion && summarise(staff, await loadGrid(staff, discussion)),
    ),
  );
  return {
    current: summaries.filter((summary) => summary !== undefined),
    more: current.length - shown.length,
    previous: before ?? null,
    proposal: proposalFor(staff, shown),
  };
}
