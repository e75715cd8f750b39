import mongoose from 'mongoose';
import type { CourseFacts, Id } from '../../course/record.ts';
import { batched } from '../batched.ts';
import { boolean, optional, schemaOf, text } from '../fields.ts';
import { findTogether } from '../together.ts';

/** All that is kept of an erased student: enough to leave them out of every later sync. */
interface ErasureMark {
  schoolId: string;
  userId: Id;
  /** They are read again in the courses where they are staff. */
  staffRestored?: boolean;
}

const Erasures = mongoose.model(
  'erasures',
  schemaOf<ErasureMark>({ schoolId: text, userId: text, staffRestored: optional(boolean) }).index(
    { schoolId: 1, userId: 1 },
    { unique: true },
  ),
  'erasures',
);

/** Repeating it does not lock restored staff out again. */
export async function markErased(
  schoolId: string,
  userId: Id,
  { staffRestored = false } = {},
): Promise<void> {
  await Erasures.updateOne({ schoolId, userId }, { $max: { staffRestored } }, { upsert: true });
}

/** False if they were not erased, or had been restored already. */
export async function markStaffRestored(schoolId: string, userId: Id): Promise<boolean> {
  return (
    (await Erasures.updateOne({ schoolId, userId }, { staffRestored: true })).modifiedCount > 0
  );
}

const erasedAmong = batched((schoolId, userIds: Id[]) =>
  findTogether<ErasureMark>(Erasures, { schoolId, userId: { $in: userIds } }),
);

export async function isErased(schoolId: string, userId: Id): Promise<boolean> {
  return (await erasedAmong(schoolId, [userId])).some((mark) => mark.userId === userId);
}

/** Who is to be left out of a course that has these staff. */
export async function listErasedIds(schoolId: string, staffIds: Id[] = []): Promise<Set<Id>> {
  const restored = { staffRestored: true, userId: { $in: staffIds } };
  return new Set(await Erasures.distinct('userId', { schoolId, $nor: [restored] }));
}

/** Who is to be left out of these facts. */
export function listErasedFor(schoolId: string, { people }: CourseFacts): Promise<Set<Id>> {
  const staffIds = people.flatMap(({ id, role }) => (role === 'staff' ? id : []));
  return listErasedIds(schoolId, staffIds);
}

export async function forgetErasures(schoolId: string): Promise<void> {
  await Erasures.deleteMany({ schoolId });
}
