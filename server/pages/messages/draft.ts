import type { ParsedUrlQuery } from 'node:querystring';
import { z } from 'zod';
import type { Id, Person } from '../../course/record.ts';
import type { Wording } from '../../store/entered/wordings.ts';
import { UserError } from '../../system/user-error.ts';
import { studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { formKey, INCOMPLETE, list, parse, present, text, tidy } from '../shell/fields.ts';
import { backPath } from '../shell/places.ts';
import { PLACEHOLDERS, unknownPlaceholderIn } from './placeholders.ts';
import { REMINDER_KEY, reminderIn } from './reminders.ts';
import { isSituation } from './wording.ts';
import type { Situation } from './wording.ts';

const MOST_RECIPIENTS = 100;
export const MOST_REMINDED = 1000;
export const LONGEST = { subject: 255, body: 5000 };

/** One wording, and those who each get a copy of it. */
export interface MessagePart extends Wording {
  recipients: Person[];
  situation: Situation;
}

export interface MessageDraft {
  key: string;
  /** The page to return to. */
  back: string;
  /** Whether each student's suggested discussions are added. */
  withLinks: boolean;
  parts: MessagePart[];
}

export const messageKey = z.union([formKey, z.string().regex(REMINDER_KEY)], INCOMPLETE);

const recipientFields = z.object({
  key: messageKey,
  to: list.transform((parts) => parts.map((ids) => ids.split(' '))),
});
/** The form of `messages/form`, which has a `to`, a `subject` and a `body` for each part. */
const draftForm = recipientFields.extend({
  subject: list,
  body: list,
  situation: list,
  back: text,
  links: present,
});

export function readDraft(staff: Staff): MessageDraft {
  const { to, key } = parse(recipientFields, staff.form);
  return draftAmong(recipientsFrom(staff, to.flat(), key), staff.form);
}

/** The form's draft, to those of its recipients who are among `students`. */
export function draftAmong(students: Person[], form: unknown): MessageDraft {
  const { to, subject, body, situation, key, back, links } = parse(draftForm, form);
  const parts = to.map((ids, index) => ({
    situation: situation.slice(index, index + 1).find(isSituation) ?? 'general',
    recipients: students.filter(({ id }) => ids.includes(id)),
    subject: tidy(subject[index] ?? ''),
    body: tidy(body[index] ?? ''),
  }));
  return { key, back: backPath(back), withLinks: links, parts };
}

/** What `draftAmong` would read as this draft. */
export function fieldsOf({ key, back, withLinks, parts }: MessageDraft): ParsedUrlQuery {
  return {
    key,
    back,
    ...(withLinks && { links: 'on' }),
    to: parts.map(({ recipients }) => recipients.map(({ id }) => id).join(' ')),
    situation: parts.map(({ situation }) => situation),
    subject: parts.map(({ subject }) => subject),
    body: parts.map(({ body }) => body),
  };
}

export function messagePath(key: string): string {
  return `/messages?key=${key}`;
}

export function recipientsOf({ parts }: MessageDraft): Person[] {
  return parts.flatMap(({ recipients }) => recipients);
}

/** The draft to only some of its recipients. Null if that leaves none. */
export function narrowed(draft: MessageDraft, keeps: (id: Id) => boolean): MessageDraft | null {
  const parts = draft.parts
    .map((part) => ({ ...part, recipients: part.recipients.filter(({ id }) => keeps(id)) }))
    .filter(({ recipients }) => recipients.length > 0);
  return parts.length > 0 ? { ...draft, parts } : null;
}

/** Why it can go to nobody as it stands, or null. */
export function faultInWording(wording: Wording): string | null {
  for (const field of ['subject', 'body'] as const) {
    const name = field === 'body' ? 'message' : field;
    if (wording[field] === '') return `Write a ${name} first.`;
    if (wording[field].length > LONGEST[field])
      return `A ${name} can have up to ${LONGEST[field]} characters. Shorten it first.`;
    const unknown = unknownPlaceholderIn(wording[field]);
    if (unknown)
      return `Kith does not know the placeholder ${unknown}. It knows ${Object.keys(PLACEHOLDERS).join(', ')}.`;
  }
  return null;
}

export function recipientsFrom(staff: Staff, ids: Id[], key: string): Person[] {
  const most = reminderIn(key) ? MOST_REMINDED : MOST_RECIPIENTS;
  if (ids.length === 0) throw new UserError('Select the students you want to message first.');
  if (ids.length > most) throw new UserError(`Kith messages up to ${most} students at a time.`);
  // Of a reminder's many recipients, one may leave the course while it is being written.
  const left = reminderIn(key) ? ids.filter((id) => staff.scope.unfiltered().ids.has(id)) : ids;
  return [...new Set(left)].map((id) => studentFor(staff, id));
}
