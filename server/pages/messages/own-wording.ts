import { z } from 'zod';
import { deleteWording, saveWording } from '../../store/entered/wordings.ts';
import { UserError } from '../../system/user-error.ts';
import { writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { INCOMPLETE, parse, text } from '../shell/fields.ts';
import { withQuery } from '../shell/places.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { faultInWording, messagePath, readDraft } from './draft.ts';
import type { MessageDraft, MessagePart } from './draft.ts';
import { partsFor } from './new-draft.ts';
import { withoutName } from './placeholders.ts';
import { keepMessage } from './unsent.ts';

/** The part whose button was pressed. */
function partIn(staff: Staff, { parts }: MessageDraft): MessagePart {
  const part = parts[Number(parse(z.object({ part: text }), staff.form).part)];
  if (!part) throw new UserError(INCOMPLETE);
  return part;
}

export async function keepWording(staff: Staff): Promise<PageReply> {
  const draft = readDraft(staff);
  const part = partIn(staff, draft);
  const [only, another] = part.recipients;
  if (only && !another) {
    part.subject = withoutName(part.subject, only);
    part.body = withoutName(part.body, only);
  }
  const fault = faultInWording(part);
  if (fault !== null) throw new UserError(fault);
  await saveWording({ ...writerOf(staff), situation: part.situation }, part);
  await keepMessage(staff, draft);
  return redirect(withQuery(messagePath(draft.key), { wording: 'saved' }));
}

export async function forgetWording(staff: Staff): Promise<PageReply> {
  const draft = readDraft(staff);
  const part = partIn(staff, draft);
  await deleteWording({ ...writerOf(staff), situation: part.situation });
  const fresh = await partsFor(staff, draft.key, part.recipients, () => part.situation);
  await keepMessage(staff, {
    ...draft,
    parts: draft.parts.flatMap((one) => (one === part ? fresh : one)),
  });
  return redirect(withQuery(messagePath(draft.key), { wording: 'forgotten' }));
}
