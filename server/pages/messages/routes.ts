import { randomUUID } from 'node:crypto';
import { Router } from 'express';
import { z } from 'zod';
import { hasGrant } from '../../actions/connection/canvas-access.ts';
import { askConsent } from '../../actions/connection/connect.ts';
import { requireMessaging, sendMessages } from '../../actions/messages/send.ts';
import { deleteDraft, retireDraft } from '../../store/entered/drafts.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import { returnWithReceipt } from '../follow-ups/receipt.ts';
import { recordFollowUp } from '../follow-ups/routes.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { withClass, writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, present, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { backPath } from '../shell/places.ts';
import { leave, notFound, nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import type { PageHandler } from '../shell/serve.ts';
import { composePage, UNDER_WAY } from './compose.ts';
import { faultIn, formKey, messagePath, newDraft, readDraft, recipientsOf } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { lettersFor } from './letters.ts';
import { findMessage, keepMessage, listUnsent, remainderOf } from './unsent.ts';

const GONE = 'Kith keeps an unsent draft for a week, and while its students are in the course.';

const keyFields = z.object({ key: formKey, back: text });

function addressOf(draft: MessageDraft): string {
  return recipientsOf(draft)
    .map(({ id }) => id)
    .sort()
    .join();
}

/** A draft that the reader has begun to the same students is taken up again. */
async function startMessage(staff: Staff): Promise<PageReply> {
  requireMessaging(staff.school);
  const [flags, unsent] = await Promise.all([loadFlags(staff), listUnsent(staff)]);
  const fresh = newDraft(staff, flags);
  const begun = unsent.find(
    ({ draft, deliveries }) => deliveries.length === 0 && addressOf(draft) === addressOf(fresh),
  );
  const kept = begun ? { ...begun.draft, back: fresh.back } : null;
  return composePage(staff, { draft: kept ?? fresh, kept });
}

async function keepDraft(staff: Staff): Promise<PageReply> {
  await keepMessage(staff, readDraft(staff));
  return nothing();
}

async function discardDraft(staff: Staff): Promise<PageReply> {
  const { key, back } = parse(keyFields, staff.form);
  await deleteDraft({ ...writerOf(staff), key });
  return redirect(backPath(back));
}

async function send(staff: Staff): Promise<PageReply> {
  const { config, school, stored, session, form } = staff;
  requireMessaging(school);
  const draft = readDraft(staff);
  const { key } = draft;
  await keepMessage(staff, draft);
  const fault = faultIn(draft);
  if (fault !== null) return composePage(staff, { draft, fault });

  if (
    parse(z.object({ allow: present }), form).allow ||
    !(await hasGrant(school.id, session.userId))
  ) {
    return leave(
      await askConsent(config, school, { session, syncs: false, path: messagePath(key) }),
    );
  }
  await sendMessages(config, {
    school,
    course: stored,
    senderId: session.userId,
    key,
    letters: await lettersFor(staff, draft),
    onSent: (id) => recordFollowUp(staff, id, { key, kind: 'contacted', note: '' }),
  });
  const message = await findMessage(staff, key);
  if (message && !remainderOf(message, ['sent'])) await retireDraft({ ...writerOf(staff), key });
  return redirect(messagePath(key));
}

/** A message as it stands: not yet sent, under way, sent to some, or sent to all. */
async function showMessage(staff: Staff): Promise<PageReply> {
  const { stored, query, scope } = staff;
  const { key } = parse(keyFields, query);
  const message = await findMessage(staff, key);
  const deliveries =
    message?.deliveries ??
    (await listDeliveries({ courseKey: stored.key, key })).filter(({ studentId }) =>
      scope.ids.has(studentId),
    );
  const draft = message && remainderOf(message, ['sent', 'unknown', ...UNDER_WAY]);
  if (!draft && deliveries.length === 0) throw notFound(GONE);
  if (!draft && deliveries.every(({ status }) => status === 'sent')) {
    return returnWithReceipt(backPath(message?.draft.back ?? ''), 'sent', key);
  }
  return composePage(staff, { draft, deliveries, kept: message?.draft ?? null });
}

/** The same words as a new message, for a sender who has looked in Canvas and found it missing. */
async function reopenMessage(staff: Staff): Promise<PageReply> {
  const { key } = parse(keyFields, staff.form);
  const message = await findMessage(staff, key);
  const doubtful = message && remainderOf(message, ['sent', ...UNDER_WAY]);
  if (!doubtful) throw notFound(GONE);
  const draft = { ...doubtful, key: randomUUID() };
  await keepMessage(staff, draft);
  await deleteDraft({ ...writerOf(staff), key });
  return redirect(messagePath(draft.key));
}

const unfiltered = (handle: PageHandler<Staff>): PageHandler =>
  withClass(handle, { filtered: false });

export const messagePage = unfiltered(showMessage);

export const messagesRoutes = Router()
  .get('/messages/new', allow('staff'), serve(unfiltered(startMessage)))
  .post('/messages', allow('staff'), serve(unfiltered(send)))
  .get('/messages', allow('staff'), serve(messagePage))
  .post('/messages/draft', allow('staff', { outlivesSession: true }), serve(unfiltered(keepDraft)))
  .post('/messages/discard', allow('staff'), serve(unfiltered(discardDraft)))
  .post('/messages/reopen', allow('staff'), serve(unfiltered(reopenMessage)));
