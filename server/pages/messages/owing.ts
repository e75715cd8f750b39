import { OWED } from '../../course/progress.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { toRemind } from '../discussions/reminders.ts';
import { currentDiscussionsFor, discussionsIn, loadGrid } from '../discussions/grid.ts';
import type { Staff } from '../scope/staff.ts';
import { narrowed } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { reminderIn } from './reminders.ts';

/**
 * The progress of the students in scope who owe something and can still post: what the message
 * reminds of, or else anything in the week's discussions.
 */
export async function loadOwing(staff: Staff, messageKey: string): Promise<Map<Id, Progress>> {
  const reminder = reminderIn(messageKey);
  const discussions = reminder
    ? discussionsIn(staff.scope).filter(({ id }) => id === reminder.discussionId)
    : currentDiscussionsFor(staff).toReversed();
  const all = await Promise.all(discussions.map((discussion) => loadGrid(staff, discussion)));
  const owing = all.flatMap((grid) =>
    (reminder ? [reminder.owes] : OWED).flatMap((owes) => toRemind(staff, grid, owes)),
  );
  return new Map(owing.map(({ student, progress }) => [student.id, progress]));
}

/** A reminder that has waited leaves out whoever has done it since. */
export async function stillOwed(
  staff: Staff,
  draft: MessageDraft | null,
): Promise<MessageDraft | null> {
  if (!draft || !reminderIn(draft.key)) return draft;
  const owing = await loadOwing(staff, draft.key);
  return narrowed(draft, (id) => owing.has(id));
}
