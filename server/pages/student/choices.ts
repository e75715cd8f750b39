import { SPARE_COUNT } from '../../analysis/suggestions/types.ts';
import {
  listDismissals,
  recordOpened,
  saveDismissal,
  undoDismissal,
} from '../../store/card-views.ts';
import type { StudentKey } from '../../store/goal-notes.ts';
import { savePreferences } from '../../store/student-choices.ts';
import { requestWork } from '../../store/work.ts';
import { notFound, nothing, redirect } from '../shell/reply.ts';
import type { PageReply, StudentContext } from '../shell/reply.ts';

export async function noteOpened(
  { form, now }: StudentContext,
  student: StudentKey,
): Promise<PageReply> {
  await recordOpened(student, form.get('card') ?? '', now);
  return nothing();
}

export async function dismiss(
  { course, form, now }: StudentContext,
  student: StudentKey,
): Promise<PageReply> {
  const threadId = form.get('card') ?? '';
  if (!(await saveDismissal(student, threadId, now)))
    throw notFound('That card is not on your page.');
  // The spare cards have run out, so more are found without waiting for the next sync.
  const dismissals = await listDismissals(student.courseKey, [student.studentId]);
  const sinceSync = dismissals.filter(({ at }) => at > (course.generation?.syncedAt ?? now));
  if (sinceSync.length % SPARE_COUNT === 0) await requestWork(student.courseKey, 'rescore');
  const query = new URLSearchParams({ hidden: threadId, place: form.get('place') ?? '0' });
  return redirect(`/student?${query.toString()}`);
}

export async function undismiss({ form }: StudentContext, student: StudentKey): Promise<PageReply> {
  await undoDismissal(student, form.get('card') ?? '');
  return redirect('/student?done=restored');
}

export async function acknowledge(_context: StudentContext, student: StudentKey): Promise<PageReply> {
  await savePreferences(student, { informed: true });
  return redirect('/student');
}

/** Pages honour it at once. The new analysis then gives the places that it frees to others. */
export async function setOptOut({ form }: StudentContext, student: StudentKey): Promise<PageReply> {
  await savePreferences(student, { optedOut: form.get('optedOut') !== 'false', informed: true });
  await requestWork(student.courseKey, 'rescore');
  return redirect('/student');
}
