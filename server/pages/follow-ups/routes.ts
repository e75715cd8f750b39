import { Router } from 'express';
import { z } from 'zod';
import type { Id } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { addFollowUp, removeFollowUp } from '../../store/entered/follow-ups.ts';
import type { FollowUp } from '../../store/entered/follow-ups.ts';
import { formKey } from '../messages/draft.ts';
import { studentFor, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text, typed } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { backPath, returnWithReceipt } from './receipt.ts';

const KINDS = ['contacted', 'snoozed', 'dismissed'] as const;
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
  await recordFollowUp(staff, id, mark);
  return returnWithReceipt(backPath(back, id), 'marked', mark.key);
}

async function undoMark(staff: Staff): Promise<PageReply> {
  const { student, back } = parse(subjectForm, staff.form);
  const { id } = studentFor(staff, student);
  await removeFollowUp(staff.stored.key, id, parse(markForm.pick({ key: true }), staff.form).key);
  return redirect(backPath(back, id));
}

export const followUpRoutes = Router()
  .post('/follow-ups', allow('staff'), serve(withClass(markStudent, { filtered: false })))
  .post('/follow-ups/undo', allow('staff'), serve(withClass(undoMark, { filtered: false })));
