import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { addFollowUp, removeFollowUp } from '../../store/follow-ups.ts';
import type { FollowUp } from '../../store/follow-ups.ts';
import { UserError } from '../../system/user-error.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { backPath, returnWithReceipt } from './receipt.ts';
import { readFormKey } from '../messages/draft.ts';

const KINDS = ['contacted', 'snoozed', 'dismissed'] as const;
const LONGEST_NOTE = 500;

export function recordFollowUp(
  { stored, session, results, now }: Staff,
  studentId: Id,
  { key, kind, note }: Pick<FollowUp, 'key' | 'kind' | 'note'>,
): Promise<void> {
  return addFollowUp({
    courseKey: stored.key,
    studentId,
    key,
    kind,
    note,
    at: now,
    until: kind === 'snoozed' ? now + WEEK : null,
    flagKinds: results.get(studentId)?.flags.map((flag) => flag.kind) ?? [],
    staffId: session.userId,
    staffName: session.name,
  });
}

export async function markStudent(staff: Staff): Promise<PageReply> {
  const { form } = staff;
  const { id } = studentFor(staff, form.get('student'));
  const kind = KINDS.find((candidate) => candidate === form.get('kind'));
  const note = form.get('note')?.replaceAll('\r\n', '\n').trim() ?? '';
  if (!kind) throw new UserError('Choose contacted, snooze or dismiss.');
  if (note.length > LONGEST_NOTE) {
    throw new UserError(`A note can have up to ${LONGEST_NOTE} characters.`);
  }
  const key = readFormKey(form);
  await recordFollowUp(staff, id, { key, kind, note });
  return returnWithReceipt(backPath(form.get('back'), id), 'marked', key);
}

export async function undoMark(staff: Staff): Promise<PageReply> {
  const { form, stored } = staff;
  const { id } = studentFor(staff, form.get('student'));
  await removeFollowUp(stored.key, id, readFormKey(form));
  return redirect(backPath(form.get('back'), id));
}
