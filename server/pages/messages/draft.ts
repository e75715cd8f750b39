import { randomUUID } from 'node:crypto';
import type { ParsedUrlQuery } from 'node:querystring';
import { group } from 'd3-array';
import { z } from 'zod';
import type { Id, Person } from '../../course/record.ts';
import { UserError } from '../../system/user-error.ts';
import type { Flags } from '../follow-ups/state.ts';
import { studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { list, parse, present, text, tidy } from '../shell/fields.ts';
import { backPath } from '../shell/places.ts';
import { FIRST_NAME, firstNameOf, wordingFor } from './wording.ts';

const MOST_RECIPIENTS = 100;
export const LONGEST = { subject: 255, body: 5000 };

/** One wording, and those who each get a copy of it. */
interface MessagePart {
  recipients: Person[];
  subject: string;
  body: string;
}

export interface MessageDraft {
  key: string;
  /** The page to return to. */
  back: string;
  /** Whether each student's suggested discussions are added. */
  withLinks: boolean;
  parts: MessagePart[];
}

const INCOMPLETE = 'This form is incomplete. Go back and try again.';
export const formKey = z.string(INCOMPLETE).regex(/^[\da-f-]{36}$/, INCOMPLETE);

const newDraftQuery = z.object({ to: list, back: text });
const recipientFields = z.object({
  to: list.transform((parts) => parts.map((ids) => ids.split(' '))),
});
/** The form of `messages/form`, which has a `to`, a `subject` and a `body` for each part. */
const draftForm = recipientFields.extend({
  subject: list,
  body: list,
  key: formKey,
  back: text,
  links: present,
});

/** Students who are flagged for the same reason share a part. */
export function newDraft(staff: Staff, { flagsOf }: Flags): MessageDraft {
  const { session } = staff;
  const query = parse(newDraftQuery, staff.query);
  const students = recipientsFrom(staff, query.to);
  const parts = [...group(students, ({ id }) => flagsOf(id)[0]?.kind)].map(([kind, recipients]) => {
    const [only, another] = recipients;
    const greeted = only && !another ? firstNameOf(only.name) : FIRST_NAME;
    return { recipients, ...wordingFor(kind, greeted, session.name) };
  });
  const back = backPath(query.back);
  return { key: randomUUID(), back, withLinks: true, parts };
}

export function readDraft(staff: Staff): MessageDraft {
  return draftAmong(
    recipientsFrom(staff, parse(recipientFields, staff.form).to.flat()),
    staff.form,
  );
}

/** The form's draft, to those of its recipients who are among `students`. */
export function draftAmong(students: Person[], form: unknown): MessageDraft {
  const { to, subject, body, key, back, links } = parse(draftForm, form);
  const parts = to.map((ids, index) => ({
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

/** Why it cannot be sent as it stands, or null. */
export function faultIn({ parts }: MessageDraft): string | null {
  for (const field of ['subject', 'body'] as const) {
    const name = field === 'body' ? 'message' : field;
    if (parts.some((part) => part[field] === '')) return `Write a ${name} before you send.`;
    if (parts.some((part) => part[field].length > LONGEST[field])) {
      return `A ${name} can have up to ${LONGEST[field]} characters. Shorten it, then send.`;
    }
  }
  return null;
}

function recipientsFrom(staff: Staff, ids: Id[]): Person[] {
  if (ids.length === 0) throw new UserError('Select the students you want to message first.');
  if (ids.length > MOST_RECIPIENTS) {
    throw new UserError(`Kith messages up to ${MOST_RECIPIENTS} students at a time.`);
  }
  return [...new Set(ids)].map((id) => studentFor(staff, id));
}
