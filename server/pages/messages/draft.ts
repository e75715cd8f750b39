import { randomUUID } from 'node:crypto';
import { group } from 'd3-array';
import type { Id, Person } from '../../course/record.ts';
import { UserError } from '../../system/user-error.ts';
import { studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { backPath } from '../follow-ups/receipt.ts';
import type { Flags } from '../follow-ups/state.ts';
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

/** Students who are flagged for the same reason share a part. */
export function newDraft(staff: Staff, { flagsOf }: Flags): MessageDraft {
  const { query, session } = staff;
  const students = recipientsFrom(staff, query.getAll('to'));
  const parts = [...group(students, ({ id }) => flagsOf(id)[0]?.kind)].map(([kind, recipients]) => {
    const [only, another] = recipients;
    const greeted = only && !another ? firstNameOf(only.name) : FIRST_NAME;
    return { recipients, ...wordingFor(kind, greeted, session.name) };
  });
  const back = backPath(query.get('back'), students[0]?.id);
  return { key: randomUUID(), back, withLinks: true, parts };
}

/** Reads the form of `messages/form`. */
export function readDraft(staff: Staff, form: URLSearchParams): MessageDraft {
  return draftAmong(recipientsFrom(staff, idsByPart(form).flat()), form);
}

function idsByPart(form: URLSearchParams): Id[][] {
  return form.getAll('to').map((ids) => ids.split(' '));
}

/** The form's draft, to those of its recipients who are among `students`. */
export function draftAmong(students: Person[], form: URLSearchParams): MessageDraft {
  const [subjects, bodies] = [form.getAll('subject'), form.getAll('body')];
  const parts = idsByPart(form).map((ids, index) => ({
    recipients: students.filter(({ id }) => ids.includes(id)),
    subject: subjects[index]?.trim() ?? '',
    body: bodies[index]?.replaceAll('\r\n', '\n').trim() ?? '',
  }));
  const back = backPath(form.get('back'), parts[0]?.recipients[0]?.id);
  return { key: readFormKey(form), back, withLinks: form.has('links'), parts };
}

export function readFormKey(form: URLSearchParams): string {
  const key = form.get('key') ?? '';
  if (/^[\da-f-]{36}$/.test(key)) return key;
  throw new UserError('This form is incomplete. Go back and try again.');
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
