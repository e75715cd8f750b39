import { z } from 'zod';
import { counted } from '../../course/counted.ts';
import { peopleById } from '../../course/people.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import type { Staff } from '../scope/staff.ts';
import { optional, parse } from '../shell/fields.ts';
import { withQuery } from '../shell/places.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import type { FollowUpState } from './state.ts';

/** What `follow-ups/receipt` says about the follow-up that the reader has just made. */
export interface Receipt {
  verb: string;
  who: string;
  /** Null for a message, which cannot be taken back. */
  undo: FollowUp | null;
}

const VERBS = {
  contacted: 'Marked as contacted:',
  snoozed: 'Snoozed:',
  dismissed: 'Dismissed:',
  noted: 'Note added for',
};

/** Returns to a page, which then confirms the follow-ups that have this key. */
export function returnWithReceipt(path: string, what: 'sent' | 'marked', key: string): PageReply {
  return redirect(withQuery(path, { [what]: key }));
}

const receiptQuery = z.object({
  sent: optional,
  marked: optional,
  reminded: optional.transform(Number),
});

export function receiptFor({ query, course }: Staff, { followUps }: FollowUpState): Receipt | null {
  const { sent: sentKey, marked, reminded } = parse(receiptQuery, query);
  if (reminded > 0)
    return { verb: 'Reminder sent to', who: counted(reminded, 'student'), undo: null };
  const made = followUps.filter(({ key }) => key === (sentKey ?? marked));
  const [first] = made;
  if (!first) return null;
  const name = peopleById(course).get(first.studentId)?.name ?? '';
  const who = made.length > 1 ? counted(made.length, 'student') : name;
  return sentKey === null
    ? { verb: VERBS[first.kind], who, undo: first }
    : { verb: 'Message sent to', who, undo: null };
}
