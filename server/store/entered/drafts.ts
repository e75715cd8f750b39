// What staff have typed and not yet sent or saved. Only its writer sees it.
import { decode, encode } from 'node:querystring';
import type { Merge } from '../../course/merges.ts';
import type { Id } from '../../course/record.ts';
import { HOUR, WEEK } from '../../course/time.ts';
import { date, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

interface Writer {
  courseKey: string;
  staffId: Id;
}

type DraftId = Writer & { key: string };
type NoteDraftId = Writer & { studentId: Id };

/** As long as an ended session can hand one in. */
const LIFETIME = WEEK;
const LIFETIME_ONCE_SENT = HOUR;

const Drafts = courseCollection<DraftId & { form: string; expiresAt: Date }>(
  'messageDrafts',
  { staffId: text, key: text, form: text, expiresAt: date },
  [
    [{ courseKey: 1, staffId: 1, key: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

const NoteDrafts = courseCollection<NoteDraftId & { note: string; expiresAt: Date }>(
  'noteDrafts',
  { staffId: text, studentId: text, note: text, expiresAt: date },
  [
    [{ courseKey: 1, staffId: 1, studentId: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

function after(lifetime: number): Date {
  return new Date(Date.now() + lifetime);
}

export async function saveDraft(id: DraftId, form: string): Promise<void> {
  await Drafts.updateOne(id, { form, expiresAt: after(LIFETIME) }, { upsert: true });
}

export async function findDraft(id: DraftId): Promise<string | null> {
  return (await Drafts.findOne(id).lean())?.form ?? null;
}

/** The forms of one writer's messages, the newest first. */
export async function listDraftForms(writer: Writer): Promise<string[]> {
  const kept = { ...writer, expiresAt: { $gt: new Date() } };
  return (await Drafts.find(kept).sort({ expiresAt: -1 }).lean()).map(({ form }) => form);
}

/** It stays a little, since a second click on Send still needs the page to return to. */
export async function retireDraft(id: DraftId): Promise<void> {
  await Drafts.updateOne(id, { $min: { expiresAt: after(LIFETIME_ONCE_SENT) } });
}

export async function deleteDraft(id: DraftId): Promise<void> {
  await Drafts.deleteOne(id);
}

/** For each part of the message. */
function recipientsIn(form: string): Id[][] {
  return new URLSearchParams(form).getAll('to').map((ids) => ids.split(' '));
}

/** A draft can be to many students, so it has no `studentId` by which to find it. */
async function listDraftsTo(
  courseKeys: string[],
  studentId: Id,
): Promise<(DraftId & { form: string })[]> {
  const drafts = await Drafts.find({ courseKey: { $in: courseKeys } }).lean();
  return drafts.filter(({ form }) => recipientsIn(form).flat().includes(studentId));
}

export async function deleteDraftsTo(courseKeys: string[], studentId: Id): Promise<void> {
  for (const { courseKey, staffId, key } of await listDraftsTo(courseKeys, studentId))
    await deleteDraft({ courseKey, staffId, key });
}

/** A draft to both accounts keeps the survivor's part. */
export async function moveDraftRecipients(
  courseKey: string,
  { fromId, intoId }: Merge,
): Promise<void> {
  for (const { staffId, key, form } of await listDraftsTo([courseKey], fromId)) {
    const parts = recipientsIn(form);
    const successor = parts.flat().includes(intoId) ? [] : intoId;
    const to = parts.map((ids) => ids.flatMap((id) => (id === fromId ? successor : id)).join(' '));
    await Drafts.updateOne(
      { courseKey, staffId, key, form },
      { form: encode({ ...decode(form), to }) },
    );
  }
}

/** An empty note ends the draft. */
export async function saveNoteDraft(id: NoteDraftId, note: string): Promise<void> {
  if (note === '') await NoteDrafts.deleteOne(id);
  else await NoteDrafts.updateOne(id, { note, expiresAt: after(LIFETIME) }, { upsert: true });
}

/** By student. */
export async function listNoteDrafts(writer: Writer): Promise<Map<Id, string>> {
  const rows = await NoteDrafts.find(writer).lean();
  return new Map(rows.map(({ studentId, note }) => [studentId, note]));
}
