import { decode, encode } from 'node:querystring';
import { counted } from '../../course/counted.ts';
import type { Id } from '../../course/record.ts';
import { findDraft, listDraftForms, saveDraft } from '../../store/entered/drafts.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import { mayMessage, writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { draftAmong, fieldsOf, messagePath, narrowed, recipientsOf } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { stillOwed } from './owing.ts';
import { deliveryKeyOf, reminderIn } from './reminders.ts';

const MOST_SHOWN = 5;

/** A message that the reader has begun, and what has come of sending it. */
export interface KeptMessage {
  draft: MessageDraft;
  deliveries: Delivery[];
}

export interface UnsentMessage {
  path: string;
  /** Who does not have it for certain. */
  who: string;
  /** Whether Send has been tried for them. */
  tried: boolean;
}

/** A form for trying again leaves out those who have been sent to, and the kept draft does not. */
export async function keepMessage(staff: Staff, draft: MessageDraft): Promise<void> {
  const earlier = await findMessage(staff, draft.key);
  const triedIds = new Set(earlier?.deliveries.map(({ studentId }) => studentId));
  for (const { id } of recipientsOf(draft)) triedIds.delete(id);
  const tried = earlier && narrowed(earlier.draft, (id) => triedIds.has(id));
  const parts = [...draft.parts, ...(tried?.parts ?? [])];
  await saveMessage(staff, { ...draft, parts });
}

export function saveMessage(staff: Staff, draft: MessageDraft): Promise<void> {
  return saveDraft({ ...writerOf(staff), key: draft.key }, encode(fieldsOf(draft)));
}

export async function findMessage(staff: Staff, key: string): Promise<KeptMessage | null> {
  // Someone who acts as the writer may not read what they have not sent.
  const form = staff.session.readOnly ? null : await findDraft({ ...writerOf(staff), key });
  return form === null ? null : messageIn(staff, form);
}

/** The reader's messages that some recipient does not have for certain, the newest first. */
async function listUnsent(staff: Staff): Promise<KeptMessage[]> {
  const forms = await listDraftForms(writerOf(staff));
  const messages = await Promise.all(forms.map((form) => messageIn(staff, form)));
  return messages.filter((message) => remainderOf(message, ['sent']) !== null);
}

/**
 * What the reader has begun to the same students, or null. Those who owe a reminder change while it
 * waits, so it keeps its words for those who still do, and takes the others from `fresh`.
 */
export async function resumeMessage(
  staff: Staff,
  fresh: MessageDraft,
): Promise<MessageDraft | null> {
  const begun = (await listUnsent(staff)).find(
    ({ draft, deliveries }) =>
      draft.key === fresh.key || (deliveries.length === 0 && addressOf(draft) === addressOf(fresh)),
  );
  const freshIds = idsIn(fresh);
  const written = begun && narrowed(begun.draft, (id) => freshIds.has(id));
  if (!written) return null;
  const writtenIds = idsIn(written);
  const others = narrowed(fresh, (id) => !writtenIds.has(id))?.parts ?? [];
  return { ...written, back: fresh.back, parts: [...written.parts, ...others] };
}

function idsIn(draft: MessageDraft): Set<Id> {
  return new Set(recipientsOf(draft).map(({ id }) => id));
}

function addressOf(draft: MessageDraft): string {
  return JSON.stringify([reminderIn(draft.key), [...idsIn(draft)].sort()]);
}

async function messageIn(staff: Staff, form: string): Promise<KeptMessage> {
  const whole = { ...staff, scope: staff.scope.unfiltered() };
  const written = draftAmong(whole.scope.students, decode(form));
  const [all, owed] = await Promise.all([
    listDeliveries({ courseKey: staff.stored.key, key: deliveryKeyOf(written.key) }),
    stillOwed(whole, written),
  ]);
  const writtenIds = idsIn(written);
  const deliveries = all.filter(({ studentId }) => writtenIds.has(studentId));
  const ids = new Set([
    ...(owed ? recipientsOf(owed) : []).map(({ id }) => id),
    ...deliveries.map(({ studentId }) => studentId),
  ]);
  return { draft: narrowed(written, (id) => ids.has(id)) ?? { ...written, parts: [] }, deliveries };
}

/** The draft, less the recipients whose deliveries have one of these statuses. */
export function remainderOf(
  { draft, deliveries }: KeptMessage,
  statuses: Delivery['status'][],
): MessageDraft | null {
  const settled = deliveries.filter(({ status }) => statuses.includes(status));
  const settledIds = new Set(settled.map(({ studentId }) => studentId));
  return narrowed(draft, (id) => !settledIds.has(id));
}

/** For `messages/unsent`. */
export async function unsentMessages(staff: Staff): Promise<UnsentMessage[]> {
  if (!mayMessage(staff)) return [];
  return (await listUnsent(staff)).slice(0, MOST_SHOWN).map((message) => {
    const { draft, deliveries } = message;
    const recipients = recipientsOf(remainderOf(message, ['sent']) ?? draft);
    const [only, another] = recipients;
    return {
      path: messagePath(draft.key),
      who: only && !another ? only.name : counted(recipients.length, 'student'),
      tried: deliveries.some(({ status }) => status !== 'sent'),
    };
  });
}
