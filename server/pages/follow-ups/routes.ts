import { Router } from 'express';
import { z } from 'zod';
import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { saveNoteDraft } from '../../store/entered/drafts.ts';
import { addFollowUp, removeFollowUp } from '../../store/entered/follow-ups.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import { findMessageKeys } from '../../store/entered/messages.ts';
import { UserError } from '../../system/user-error.ts';
import { studentFor, withClass, writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { formKey, parse, text, typed } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { backPath } from '../shell/places.ts';
import { nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { loadNoteDrafts } from './drafts.ts';
import { returnWithReceipt } from './receipt.ts';

const KINDS = ['contacted', 'snoozed', 'dismissed', 'noted'] as const;
const LONGEST_NOTE = 500;

export function recordFollowUp(
  { stored, session, summaries, now }: Staff,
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
    flagKinds: summaries.get(studentId)?.flags.map((flag) => flag.kind) ?? [],
    staffId: session.userId,
    staffName: session.name,
  });
}

const markForm = z.object({
  kind: z.enum(KINDS, 'Choose contacted, snooze or dismiss.'),
  note: typed.pipe(
    z.string().max(LONGEST_NOTE, `A note can have up to ${LONGEST_NOTE} characters.`),
  ),
  key: formKey,
});
const subjectForm = z.object({ student: text, back: text });

async function markStudent(staff: Staff): Promise<PageReply> {
  const { student, back } = parse(subjectForm, staff.form);
  const { id } = studentFor(staff, student);
  const mark = parse(markForm, staff.form);
  if (mark.kind === 'noted' && mark.note === '') throw new UserError('Write the note first.');
  await recordFollowUp(staff, id, mark);
  await saveNoteDraft({ ...writerOf(staff), studentId: id }, '');
  return returnWithReceipt(backPath(back), 'marked', mark.key);
}

async function undoMark(staff: Staff): Promise<PageReply> {
  const { student, back } = parse(subjectForm, staff.form);
  const { id } = studentFor(staff, student);
  const { key } = parse(markForm.pick({ key: true }), staff.form);
  if ((await findMessageKeys(staff.stored.key, [key])).size > 0)
    throw new UserError('A message that has been sent cannot be taken back.');
  const removed = await removeFollowUp(staff.stored.key, id, key);
  // Its note returns to the box, from where it can be saved again.
  if (removed?.note) {
    const notes = [removed.note, (await loadNoteDrafts(staff)).get(id) ?? ''];
    await saveNoteDraft({ ...writerOf(staff), studentId: id }, notes.join('\n').trim());
  }
  return redirect(backPath(back));
}

async function keepNote(staff: Staff): Promise<PageReply> {
  const { id } = studentFor(staff, parse(subjectForm, staff.form).student);
  const { note } = parse(markForm.pick({ note: true }), staff.form);
  await saveNoteDraft({ ...writerOf(staff), studentId: id }, note);
  return nothing();
}

export const followUpRoutes = Router()
  .post('/follow-ups', allow('staff'), serve(withClass(markStudent, { filtered: false })))
  .post(
    '/follow-ups/draft',
    allow('staff', { outlivesSession: true }),
    serve(withClass(keepNote, { filtered: false })),
  )
  .post('/follow-ups/undo', allow('staff'), serve(withClass(undoMark, { filtered: false })));
