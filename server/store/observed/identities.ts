import type { Id } from '../../course/record.ts';
import { batched } from '../batched.ts';
import type { StudentKey } from '../entered/goal-notes.ts';
import { optional, text } from '../fields.ts';
import { courseCollection, studentRows } from '../owned.ts';
import { findTogether } from '../together.ts';

/** The LTI ids that Canvas has said are this user's. Staff have a row too. */
export interface Identity extends StudentKey {
  /** From the last launch that Canvas bore out. */
  subject?: string;
  /** From the roster, so that even a first launch need not ask Canvas. */
  legacyId?: string;
}

const Identities = courseCollection<Identity>(
  'identities',
  { studentId: text, subject: optional(text), legacyId: optional(text) },
  [[{ courseKey: 1, studentId: 1 }, { unique: true }], [{ courseKey: 1, subject: 1 }]],
);

const identitiesOf = studentRows(Identities);

export async function findIdentity({ courseKey, studentId }: StudentKey): Promise<Identity | null> {
  return (await identitiesOf(courseKey, [studentId]))[0] ?? null;
}

const saveSubjects = batched(async (courseKey, pairs: { studentId: Id; subject: string }[]) => {
  const subject = { $in: pairs.map((pair) => pair.subject) };
  const before = await findTogether<Identity>(Identities, { courseKey, subject });
  await Identities.collection.bulkWrite([
    { updateMany: { filter: { courseKey, subject }, update: { $unset: { subject: 1 } } } },
    ...pairs.map(({ studentId, ...fields }) => ({
      updateOne: { filter: { courseKey, studentId }, update: { $set: fields }, upsert: true },
    })),
  ]);
  return before;
});

/** Gives the user whose subject it was until now, if any. */
export async function saveSubject(
  { courseKey, studentId }: StudentKey,
  subject: string,
): Promise<Id | null> {
  const before = await saveSubjects(courseKey, [{ studentId, subject }]);
  return before.find((row) => row.subject === subject)?.studentId ?? null;
}

export async function saveLegacyIds(courseKey: string, legacyIds: Map<Id, string>): Promise<void> {
  const rows = await Identities.collection.find<Identity>({ courseKey }).toArray();
  const known = new Map(rows.map(({ studentId, legacyId }) => [studentId, legacyId]));
  const writes = [...legacyIds]
    .filter(([studentId, legacyId]) => known.get(studentId) !== legacyId)
    .map(([studentId, legacyId]) => ({
      updateOne: { filter: { courseKey, studentId }, update: { $set: { legacyId } }, upsert: true },
    }));
  if (writes.length > 0) await Identities.collection.bulkWrite(writes);
}
