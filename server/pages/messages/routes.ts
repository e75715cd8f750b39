import { decode, encode } from 'node:querystring';
import type { ParsedUrlQuery } from 'node:querystring';
import { Router } from 'express';
import { z } from 'zod';
import { hasGrant } from '../../actions/connection/canvas-access.ts';
import { askConsent } from '../../actions/connection/connect.ts';
import { requireMessaging, sendMessages } from '../../actions/messages/send.ts';
import { findDraft, saveDraft } from '../../store/entered/drafts.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import { returnWithReceipt } from '../follow-ups/receipt.ts';
import { recordFollowUp } from '../follow-ups/routes.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, present } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { leave, notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { composePage, messagePath } from './compose.ts';
import { draftAmong, faultIn, newDraft, readDraft, formKey } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { lettersFor } from './letters.ts';
import { parkDraft } from './unsent.ts';

async function startMessage(staff: Staff): Promise<PageReply> {
  requireMessaging(staff.school);
  return composePage(staff, { draft: newDraft(staff, await loadFlags(staff)) });
}

async function send(staff: Staff): Promise<PageReply> {
  const { config, school, stored, session, form } = staff;
  requireMessaging(school);
  const draft = readDraft(staff);
  const { key } = draft;
  const fault = faultIn(draft);
  if (fault !== null) return composePage(staff, { draft, fault });

  await saveDraft(
    { courseKey: stored.key, staffId: session.userId, key },
    encode(form as ParsedUrlQuery),
  );
  if (
    parse(z.object({ allow: present }), form).allow ||
    !(await hasGrant(school.id, session.userId))
  ) {
    await parkDraft(staff, key);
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
  return redirect(messagePath(key));
}

/** A message as it stands: not yet sent, under way, sent to some, or sent to all. */
async function showMessage(staff: Staff): Promise<PageReply> {
  const { stored, session, query, scope } = staff;
  const id = { courseKey: stored.key, ...parse(z.object({ key: formKey }), query) };
  const [form, all] = await Promise.all([
    findDraft({ ...id, staffId: session.userId }),
    listDeliveries(id),
  ]);
  const deliveries = all.filter(({ studentId }) => scope.ids.has(studentId));
  const draft = form === null ? null : draftAmong(scope.students, decode(form));
  const unsent = draft && stillToSend(draft, deliveries);
  if (!unsent && deliveries.length === 0) {
    throw notFound('Kith keeps a draft for an hour, and while its students are in the course.');
  }
  if (!unsent && deliveries.every(({ status }) => status === 'sent')) {
    return returnWithReceipt(draft?.back ?? '/this-week', 'sent', id.key);
  }
  return composePage(staff, { draft: unsent, deliveries });
}

function stillToSend(draft: MessageDraft, deliveries: Delivery[]): MessageDraft | null {
  const settled = deliveries.filter(({ status }) => status !== 'failed');
  const settledIds = new Set(settled.map(({ studentId }) => studentId));
  const parts = draft.parts
    .map((part) => ({
      ...part,
      recipients: part.recipients.filter(({ id }) => !settledIds.has(id)),
    }))
    .filter(({ recipients }) => recipients.length > 0);
  return parts.length > 0 ? { ...draft, parts } : null;
}

export const messagePage = withClass(showMessage, { filtered: false });

export const messagesRoutes = Router()
  .get('/messages/new', allow('staff'), serve(withClass(startMessage, { filtered: false })))
  .post('/messages', allow('staff'), serve(withClass(send, { filtered: false })))
  .get('/messages', allow('staff'), serve(messagePage));
