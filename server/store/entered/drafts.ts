import type { Id } from '../../course/record.ts';
import { date, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

interface DraftId {
  courseKey: string;
  staffId: Id;
  key: string;
}

const Drafts = courseCollection<DraftId & { form: string; savedAt: Date }>(
  'messageDrafts',
  { staffId: text, key: text, form: text, savedAt: date },
  [
    [{ courseKey: 1, staffId: 1, key: 1 }, { unique: true }],
    [{ savedAt: 1 }, { expires: '1h' }],
  ],
);

/** Keeps a message's form for an hour, so that neither a failure nor a trip to Canvas loses it. */
export async function saveDraft(id: DraftId, form: string): Promise<void> {
  await Drafts.updateOne(id, { form, savedAt: new Date() }, { upsert: true });
}

export async function findDraft(id: DraftId): Promise<string | null> {
  return (await Drafts.findOne(id).lean())?.form ?? null;
}

/** A draft can be to many students, so it has no `studentId` by which an erasure would find it. */
export async function deleteDraftsTo(courseKeys: string[], studentId: Id): Promise<void> {
  const drafts = await Drafts.find({ courseKey: { $in: courseKeys } }).lean();
  const theirs = drafts.filter(({ form }) =>
    new URLSearchParams(form).getAll('to').some((ids) => ids.split(' ').includes(studentId)),
  );
  await Drafts.deleteMany({ _id: { $in: theirs.map(({ _id }) => _id) } });
}
