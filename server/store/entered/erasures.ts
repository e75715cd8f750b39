import mongoose from 'mongoose';
import type { Id } from '../../course/record.ts';
import { batched } from '../batched.ts';
import { schemaOf, text } from '../fields.ts';

/** All that is kept of an erased student: enough to leave them out of every later sync. */
const Erasures = mongoose.model(
  'erasures',
  schemaOf<{ schoolId: string; userId: Id }>({ schoolId: text, userId: text }).index(
    { schoolId: 1, userId: 1 },
    { unique: true },
  ),
  'erasures',
);

export async function markErased(schoolId: string, userId: Id): Promise<void> {
  await Erasures.updateOne({ schoolId, userId }, { schoolId, userId }, { upsert: true });
}

const erasedAmong = batched((schoolId, userIds: Id[]) =>
  Erasures.distinct('userId', { schoolId, userId: { $in: userIds } }),
);

export async function isErased(schoolId: string, userId: Id): Promise<boolean> {
  return (await erasedAmong(schoolId, [userId])).includes(userId);
}

export async function listErasedIds(schoolId: string): Promise<Set<Id>> {
  return new Set(await Erasures.distinct('userId', { schoolId }));
}

export async function forgetErasures(schoolId: string): Promise<void> {
  await Erasures.deleteMany({ schoolId });
}
