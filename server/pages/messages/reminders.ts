// A reminder's key names what is owed, and is the same for every tab and colleague. So nobody gets it twice.
import { stringify } from 'node:querystring';
import { OWED } from '../../course/progress.ts';
import type { Owed } from '../../course/progress.ts';
import type { Id } from '../../course/record.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import type { Filter } from '../scope/scope.ts';

/** It may go on with the mark of a reopened one, or with the section or group that its draft is for. */
export const REMINDER_KEY = /^reminder-(first-post|replies)-(\w{1,40})(-\w{8}|\.[\w-]{1,50})?$/;

export interface Reminder {
  discussionId: Id;
  owes: Owed;
}

export function reminderKey({ discussionId, owes }: Reminder): string {
  return `reminder-${owes}-${discussionId}`;
}

/** Each section or group has a draft of its own, so that one does not replace another's words. */
export function reminderDraftKey(reminder: Reminder, filter: Filter | null): string {
  return reminderKey(reminder) + (filter ? `.${filter.value}` : '');
}

/** The key under which a draft is delivered. */
export function deliveryKeyOf(draftKey: string): string {
  return draftKey.replace(/\..*/, '');
}

/** Null for any other message's key. */
export function reminderIn(key: string): Reminder | null {
  const [, owed, discussionId] = REMINDER_KEY.exec(key) ?? [];
  const owes = OWED.find((one) => one === owed);
  return owes && discussionId ? { discussionId, owes } : null;
}

export function reminderPath(discussionId: Id, owes: Owed, back: string): string {
  return `/messages/new?${stringify({ discussion: discussionId, owes, back })}`;
}

/** Those who have it, or may. */
export async function loadRemindedIds(
  courseKey: string,
  discussionId: Id,
  owes: Owed,
): Promise<Set<Id>> {
  const deliveries = await listDeliveries({ courseKey, key: reminderKey({ discussionId, owes }) });
  return new Set(
    deliveries.flatMap(({ status, studentId }) => (status === 'failed' ? [] : studentId)),
  );
}
