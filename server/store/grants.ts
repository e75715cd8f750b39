import mongoose from 'mongoose';
import type { Time } from '../course/time.ts';
import { number, optional, schemaOf, text, texts } from './fields.ts';
import type { Sealed } from './secrets.ts';

export interface Grantor {
  schoolId: string;
  userId: string;
}

/** One staff member's permission for Kith to use the Canvas API as them. */
export interface Grant extends Grantor {
  /** The LTI id of the launch in which Canvas confirmed `userId`. */
  subject: string;
  accessToken: Sealed;
  refreshToken: Sealed;
  expiresAt: Time | null;
  scopes: string[];
}

const Grants = mongoose.model(
  'Grant',
  schemaOf<Grant & { lockedUntil: Time }>({
    schoolId: text,
    userId: text,
    subject: text,
    accessToken: text,
    refreshToken: text,
    expiresAt: optional(number),
    scopes: texts,
    lockedUntil: number,
  }).index({ schoolId: 1, userId: 1 }, { unique: true }),
);

export function findGrant({ schoolId, userId }: Grantor): Promise<Grant | null> {
  return Grants.findOne({ schoolId, userId }).lean();
}

export function listGrants(schoolId: string): Promise<Grant[]> {
  return Grants.find({ schoolId }).lean();
}

/** Returns the grant that it replaces. */
export function saveGrant(grant: Grant): Promise<Grant | null> {
  const { schoolId, userId } = grant;
  const unlocked = { ...grant, lockedUntil: 0 };
  return Grants.findOneAndReplace({ schoolId, userId }, unlocked, { upsert: true }).lean();
}

/** Removes a grant and returns it. */
export function takeGrant({ schoolId, userId }: Grantor): Promise<Grant | null> {
  return Grants.findOneAndDelete({ schoolId, userId }).lean();
}

// Matches only while nobody has refreshed or replaced the grant since it was read.
function unchanged({ schoolId, userId, accessToken }: Grant): object {
  return { schoolId, userId, accessToken };
}

/** The lock lapses by itself, in case its holder dies. */
export async function lockGrant(grant: Grant, duration: number): Promise<boolean> {
  const now = Date.now();
  const free = { ...unchanged(grant), lockedUntil: { $lte: now } };
  return (await Grants.updateOne(free, { lockedUntil: now + duration })).matchedCount === 1;
}

export async function unlockGrant(grant: Grant, changes: Partial<Grant> = {}): Promise<void> {
  await Grants.updateOne(unchanged(grant), { ...changes, lockedUntil: 0 });
}

export async function deleteGrant(grant: Grant): Promise<void> {
  await Grants.deleteOne(unchanged(grant));
}

/** False if the other user has a grant already. */
export async function moveGrant({ schoolId, userId }: Grantor, intoId: string): Promise<boolean> {
  if (await findGrant({ schoolId, userId: intoId })) return false;
  await Grants.updateOne({ schoolId, userId }, { userId: intoId });
  return true;
}
