import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Router } from 'express';
import { z } from 'zod';
import { hasGrant } from '../../actions/connection/canvas-access.ts';
import { askConsent } from '../../actions/connection/connect.ts';
import { requireMessaging, sendMessages } from '../../actions/messages/send.ts';
import type { Letter } from '../../actions/messages/send.ts';
import { SECOND } from '../../course/time.ts';
import { deleteDraft, retireDraft } from '../../store/entered/drafts.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { returnWithReceipt } from '../follow-ups/receipt.ts';
import { recordFollowUp } from '../follow-ups/routes.ts';
import { withClass, writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, present, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { backPath, withQuery } from '../shell/places.ts';
import { fragment, leave, notFound, nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import type { PageHandler } from '../shell/serve.ts';
import { composePage, UNDER_WAY } from './compose.ts';
import { messageKey, messagePath, narrowed, readDraft } from './draft.ts';
import { lettersFor } from './letters.ts';
import { newDraft } from './new-draft.ts';
import { stillOwed } from './owing.ts';
import { forgetWording, keepWording } from './own-wording.ts';
import { deliveryKeyOf, reminderIn, reminderKey } from './reminders.ts';
import { findMessage, keepMessage, remainderOf, resumeMessage, saveMessage } from './unsent.ts';

const GONE = 'Kith keeps an unsent draft for a week, and while its students are in the course.';

/** A longer mailing goes on by itself, while the page follows it. */
const PATIENCE = 10 * SECOND;

const keyFields = z.object({ key: messageKey, back: text, wording: text });

/** A draft that the reader has begun to the same students is taken up again. */
async function startMessage(filtered: Staff): Promise<PageReply> {
  const staff = { ...filtered, scope: filtered.scope.unfiltered(), filtered: false };
  requireMessaging(staff.school);
  if (staff.session.readOnly)
    throw new UserError('Nothing can be sent while you act as another user.');
  const fresh = await newDraft(staff, filtered.scope);
  const kept = await resumeMessage(staff, fresh);
  return composePage(staff, { draft: kept ?? fresh, kept });
}

async function previewLetter(staff: Staff): Promise<PageReply> {
  const draft = readDraft(staff);
  const { previewed } = parse(z.object({ previewed: text }), staff.form);
  const [letter = null] = await lettersFor(
    staff,
    narrowed(draft, (id) => id === previewed) ?? draft,
  );
  return fragment('messages/letter', { letter });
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
  const { config, school, session, form } = staff;
  requireMessaging(school);
  const draft = await stillOwed(staff, readDraft(staff));
  if (!draft) throw new UserError('None of these students owes it any more, so nothing was sent.');
  const { key } = draft;
  await keepMessage(staff, draft);
  const letters = await lettersFor(staff, draft);
  const fault = letters.find((letter) => letter.fault !== null)?.fault;
  if (fault) return composePage(staff, { draft, fault: `${fault} Nothing was sent.` });

  if (
    parse(z.object({ allow: present }), form).allow ||
    !(await hasGrant(school.id, session.userId))
  ) {
    return leave(
      await askConsent(config, school, { session, syncs: false, path: messagePath(key) }),
    );
  }
  const sending = deliverAll(
    staff,
    key,
    letters.map(({ fault, ...letter }) => letter),
  );
  await Promise.race([sending, sleep(PATIENCE, null, { ref: false })]);
  sending.catch((error: unknown) => {
    log.error({ err: error }, 'a long mailing stopped');
  });
  return redirect(messagePath(key));
}

async function deliverAll(staff: Staff, key: string, letters: Letter[]): Promise<void> {
  const { config, school, stored, session } = staff;
  await sendMessages(config, {
    school,
    course: stored,
    senderId: session.userId,
    key: deliveryKeyOf(key),
    letters,
    // A reminder must not take a flagged student off the list.
    ...(!reminderIn(key) && {
      onSent: (id: string) => recordFollowUp(staff, id, { key, kind: 'contacted', note: '' }),
    }),
  });
  const message = await findMessage(staff, key);
  if (message && !remainderOf(message, ['sent'])) await retireDraft({ ...writerOf(staff), key });
}

/** A message as it stands: not yet sent, under way, sent to some, or sent to all. */
async function showMessage(staff: Staff): Promise<PageReply> {
  const { stored, query, scope } = staff;
  const { key, wording } = parse(keyFields, query);
  const message = await findMessage(staff, key);
  const deliveries =
    message?.deliveries ??
    (await listDeliveries({ courseKey: stored.key, key: deliveryKeyOf(key) })).filter(
      ({ studentId }) => scope.ids.has(studentId),
    );
  const draft = message && remainderOf(message, ['sent', 'unknown', ...UNDER_WAY]);
  if (!draft && deliveries.length === 0) throw notFound(GONE);
  if (!draft && deliveries.every(({ status }) => status === 'sent')) {
    const back = backPath(message?.draft.back ?? '');
    return reminderIn(key)
      ? redirect(withQuery(back, { reminded: String(deliveries.length) }))
      : returnWithReceipt(back, 'sent', key);
  }
  return composePage(staff, { draft, deliveries, kept: message?.draft ?? null, wording });
}

/** The same words as a new message, for a sender who has looked in Canvas and found it missing. */
async function reopenMessage(staff: Staff): Promise<PageReply> {
  const { key } = parse(keyFields, staff.form);
  const message = await findMessage(staff, key);
  const unknownIds = new Set(
    message?.deliveries
      .filter(({ status }) => status === 'unknown')
      .map(({ studentId }) => studentId),
  );
  const doubtful = message && narrowed(message.draft, (id) => unknownIds.has(id));
  if (!doubtful) throw notFound(GONE);
  const [reminder, fresh] = [reminderIn(key), randomUUID()];
  const draft = {
    ...doubtful,
    key: reminder ? `${reminderKey(reminder)}-${fresh.slice(0, 8)}` : fresh,
  };
  await saveMessage(staff, draft);
  // Those whom it certainly missed stay under the old key, which is what keeps them to one copy.
  const rest = remainderOf(message, ['sent', 'unknown']);
  await (rest ? saveMessage(staff, rest) : deleteDraft({ ...writerOf(staff), key }));
  return redirect(messagePath(draft.key));
}

const unfiltered = (handle: PageHandler<Staff>): PageHandler =>
  withClass(handle, { filtered: false });

export const messagePage = unfiltered(showMessage);

export const messagesRoutes = Router()
  .get('/messages/new', allow('staff'), serve(withClass(startMessage)))
  .post('/messages', allow('staff'), serve(unfiltered(send)))
  .get('/messages', allow('staff'), serve(messagePage))
  .post('/messages/draft', allow('staff', { outlivesSession: true }), serve(unfiltered(keepDraft)))
  .post('/messages/preview', allow('staff'), serve(unfiltered(previewLetter)))
  .post('/messages/wording', allow('staff'), serve(unfiltered(keepWording)))
  .post('/messages/wording/forget', allow('staff'), serve(unfiltered(forgetWording)))
  .post('/messages/discard', allow('staff'), serve(unfiltered(discardDraft)))
  .post('/messages/reopen', allow('staff'), serve(unfiltered(reopenMessage)));
