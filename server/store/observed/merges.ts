import type { Merge } from '../../course/merges.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { mapOf, number, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

/** Kept, since Canvas goes on naming the old account in mentions and in deleted enrolments. */
const Merges = courseCollection<Merge & { courseKey: string; at: Time }>(
  'merges',
  { fromId: text, intoId: text, at: number },
  [[{ courseKey: 1, fromId: 1 }, { unique: true }]],
);

/** Oldest first. */
export function listMerges(courseKey: string): Promise<Merge[]> {
  return Merges.find({ courseKey }, { _id: 0, fromId: 1, intoId: 1 }).sort({ at: 1 }).lean();
}

export async function saveMerge(courseKey: string, { fromId, intoId }: Merge): Promise<void> {
  await Merges.updateOne({ courseKey, fromId }, { intoId, at: Date.now() }, { upsert: true });
}

export async function forgetMerge(courseKey: string, { fromId }: Merge): Promise<void> {
  await Merges.deleteOne({ courseKey, fromId });
}

/** By enrolment, a hash of its user's id. So an erasure leaves it, and can still follow a merge. */
export type EnrolmentOwners = Record<Id, string>;

const Owners = courseCollection<{ courseKey: string; owners: EnrolmentOwners }>(
  'enrolmentOwners',
  { owners: mapOf(text) },
  [[{ courseKey: 1 }, { unique: true }]],
);

export async function findEnrolmentOwners(courseKey: string): Promise<EnrolmentOwners> {
  return (await Owners.findOne({ courseKey }).lean())?.owners ?? {};
}

export async function saveEnrolmentOwners(
  courseKey: string,
  owners: EnrolmentOwners,
): Promise<void> {
  await Owners.collection.updateOne({ courseKey }, { $set: { owners } }, { upsert: true });
}
