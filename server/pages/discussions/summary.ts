import { memo } from '../../course/memo.ts';
import type { Owed } from '../../course/progress.ts';
import type { Time } from '../../course/time.ts';
import { MOST_REMINDED } from '../messages/draft.ts';
import { loadRemindedIds, reminderPath } from '../messages/reminders.ts';
import { mayMessage } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { placeOf } from '../shell/places.ts';
import { toRemind } from './reminders.ts';
import { SUBSETS } from './grid.ts';
import type { Grid, Subset } from './grid.ts';
import { discussionPath, repliesInWords } from './words.ts';

/** One step of a requirement, and who still owes it. */
export interface StepSummary {
  owes: Owed;
  name: string;
  dueAt: Time | null;
  isPast: boolean;
  /** How many the reader's next reminder would reach. */
  toRemind: number;
  reminded: number;
  remindPath: string;
}

/** What `discussions/summary` draws. */
export interface DiscussionSummary {
  title: string;
  path: string;
  counts: Record<Subset, number>;
  /** Null with no requirement. */
  requiredReplies: number | null;
  steps: StepSummary[];
  /** What limits the counts. */
  caveats: string[];
}

export async function summarise(staff: Staff, grid: Grid): Promise<DiscussionSummary> {
  const { discussion, requirement, deadlines } = grid;
  const step = async (owes: Owed, name: string, dueAt: Time | null): Promise<StepSummary> => {
    const owing = toRemind(staff, grid, owes);
    const remindedIds =
      owing.length > 0 ? await loadRemindedIds(staff.stored.key, discussion.id, owes) : new Set();
    const reminded = owing.filter(({ student }) => remindedIds.has(student.id)).length;
    return {
      owes,
      name,
      dueAt,
      isPast: dueAt !== null && dueAt < staff.now,
      toRemind: mayMessage(staff) ? Math.min(owing.length - reminded, MOST_REMINDED) : 0,
      reminded,
      remindPath: reminderPath(discussion.id, owes, placeOf(staff)),
    };
  };
  const replies = requirement?.replies ?? 0;
  const steps = await Promise.all([
    step(
      'first-post',
      'First post',
      requirement ? deadlines.firstPostDueAt : discussion.root.dueAt,
    ),
    ...(replies > 0 ? [step('replies', repliesInWords(replies), deadlines.repliesDueAt)] : []),
  ]);
  return {
    title: discussion.title,
    path: discussionPath(discussion.id),
    counts: countsIn(grid),
    requiredReplies: requirement?.replies ?? null,
    steps,
    caveats: caveatsOf(grid),
  };
}

function countsIn({ students }: Grid): Record<Subset, number> {
  const counts = SUBSETS.map((name) => [name, students[name].length]);
  return Object.fromEntries(counts) as Record<Subset, number>;
}

const caveatsOf = memo(({ students, requirement }: Grid): string[] =>
  [
    students.all.length === 0 && 'Kith knows of none of these students to whom it is open.',
    students.exempt.some(({ progress }) => progress.exemption === 'unread') &&
      'Kith could not read all of its posts, so some students are not counted.',
    requirement !== null &&
      students.short.some(({ tally }) => !tally.hasOwnDates) &&
      'Kith could not read every extension and excusal here, and calls nobody late who may have one.',
  ].filter((caveat) => caveat !== false),
);
