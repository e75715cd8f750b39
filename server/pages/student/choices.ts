import { z } from 'zod';
import { SPARE_COUNT } from '../../analysis/suggestions/thresholds.ts';
import { recordOpened } from '../../store/observed/card-views.ts';
import { listDismissals, saveDismissal, undoDismissal } from '../../store/entered/dismissals.ts';
import type { StudentKey } from '../../store/entered/goal-notes.ts';
import { savePreferences } from '../../store/entered/student-choices.ts';
import { requestWork } from '../../store/work.ts';
import type { CourseContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { notFound, nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';

const cardForm = z.object({ card: text, place: text });
const optOutForm = z.object({ optedOut: text.transform((value) => value !== 'false') });

export async function noteOpened(
  { form, now }: CourseContext,
  student: StudentKey,
): Promise<PageReply> {
  await recordOpened(student, parse(cardForm, form).card, now);
  return nothing();
}

export async function dismiss(
  { stored, form, now }: CourseContext,
  student: StudentKey,
): Promise<PageReply> {
  const { card: threadId, place } = parse(cardForm, form);
  if (!(await saveDismissal(student, threadId, now)))
    throw notFound('That card is not on your page.');
  // The spare cards have run out, so more are found without waiting for the next sync.
  const dismissals = await listDismissals(student.courseKey, [student.studentId]);
  const sinceSync = dismissals.filter(({ at }) => at > (stored.generation?.syncedAt ?? now));
  if (sinceSync.length % SPARE_COUNT === 0)
    await requestWork(student.courseKey, 'rescore', { batched: true, cardsOnly: true });
  const query = new URLSearchParams({ hidden: threadId, place: place });
  return redirect(`/student?${query.toString()}`);
}

/** The page brings the card back, whatever the analysis has made of it meanwhile. */
export async function undismiss(
  { form, now }: CourseContext,
  student: StudentKey,
): Promise<PageReply> {
  await undoDismissal(student, parse(cardForm, form).card, now);
  return redirect('/student?done=restored');
}

export async function acknowledge(
  _context: CourseContext,
  student: StudentKey,
): Promise<PageReply> {
  await savePreferences(student, { informed: true });
  return redirect('/student');
}

/** Pages honour it at once. The new analysis then gives the places that it frees to others. */
export async function setOptOut({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  await savePreferences(student, { optedOut: parse(optOutForm, form).optedOut, informed: true });
  await requestWork(student.courseKey, 'rescore', { batched: true });
  return redirect('/student');
}
