import { Router } from 'express';
import { z } from 'zod';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { QUEUE_SUBJECTS, saveQueueItem } from '../../store/entered/queue.ts';
import { UserError } from '../../system/user-error.ts';
import { returnWithReceipt } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { studentFor, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { INCOMPLETE, parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { backPath } from '../shell/places.ts';
import { notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { keyOf, loadQueue, teamFor } from './state.ts';
import type { QueueSubject } from './state.ts';

const queueForm = z.object({
  subject: z.enum(QUEUE_SUBJECTS, INCOMPLETE),
  subjectId: text,
  change: z.enum(['assign', 'done', 'reopen'], INCOMPLETE),
  assignee: text,
  /** The assignee that the page showed. */
  was: text,
  back: text,
});

async function changeItem(staff: Staff): Promise<PageReply> {
  const { stored, course, session, now } = staff;
  const { subject, subjectId, change, assignee, was, back } = parse(queueForm, staff.form);
  const studentId = studentBehind(staff, subject, subjectId);
  if (subject === (change === 'assign' ? 'group' : 'student')) throw new UserError(INCOMPLETE);
  const followUps = await loadFollowUpState(staff, studentId === null ? [] : [studentId]);
  const before = (await loadQueue(staff, followUps))(subject, subjectId);
  const item = { subject, subjectId, studentId, assigneeId: before?.assigneeId ?? null };
  const stamp = { courseKey: stored.key, staffId: session.userId, at: now };

  if (change !== 'assign') {
    await saveQueueItem({ ...item, ...stamp, done: change === 'done' });
    if (change === 'done') return returnWithReceipt(backPath(back), 'marked', keyOf(item));
  } else {
    if (assignee !== '' && !teamFor(course, studentId).some(({ id }) => id === assignee))
      throw new UserError('Choose a teacher or TA who can see this student.');
    if (before?.done) throw new UserError('This has been marked done since you opened the page.');
    if (item.assigneeId !== null && ![was, assignee].includes(item.assigneeId)) {
      const name = peopleById(course).get(item.assigneeId)?.name ?? 'a colleague';
      throw new UserError(
        `This has gone to ${name} since you opened the page. Open it again to change that.`,
      );
    }
    await saveQueueItem({ ...item, ...stamp, assigneeId: assignee || null, done: false });
  }
  return redirect(backPath(back));
}

/** Refuses what the reader may not see. */
function studentBehind(staff: Staff, subject: QueueSubject, subjectId: Id): Id | null {
  const { course, overall, scope } = staff;
  if (subject === 'student') return studentFor(staff, subjectId).id;
  if (subject === 'post') {
    const thread = overall.waitingThreads.find(({ id }) => id === subjectId);
    if (thread && scope.ids.has(thread.authorId)) return thread.authorId;
    throw notFound('This post is no longer waiting. It may have been answered.');
  }
  const group = course.groups.find(({ id }) => id === subjectId);
  if (group?.memberIds.some((id) => scope.ids.has(id))) return null;
  throw notFound('This is not a group you can see.');
}

export const queueRoutes = Router().post(
  '/queue',
  allow('staff'),
  serve(withClass(changeItem, { filtered: false })),
);
