import mongoose from 'mongoose';
import { batched } from './batched.ts';
import { boolean, optional, record, schemaOf, text, texts } from './fields.ts';
import type { Sealed } from './secrets.ts';

export interface Switches {
  grades: boolean;
  submissions: boolean;
  messaging: boolean;
  optOutStopsFlags: boolean;
}

export const DEFAULT_SWITCHES: Switches = {
  grades: false,
  submissions: true,
  messaging: true,
  optOutStopsFlags: false,
};

/** A tenant: one registration of Kith in one Canvas. */
export interface School {
  /** Part of the school's own login and key URLs. */
  id: string;
  name: string;
  /** The only origin that is ever sent this school's tokens. */
  canvasUrl: string;
  issuer: string;
  /** Null until the LTI key has been made in Canvas. */
  clientId: string | null;
  authorizeUrl: string;
  keysUrl: string;
  /** Canvas's id of the institution, pinned at registration or by the first launch. */
  guid: string | null;
  /** The root account's install, the only one to open the admin page. No launch can set it. */
  rootDeploymentId: string | null;
  /** The installs that may launch. Empty means every install of the key in this institution. */
  deploymentIds: string[];
  signingKey: { id: string; publicKey: string; privateKey: Sealed };
  apiKey: { clientId: string; secret: Sealed } | null;
  switches: Switches;
  policyUrl: string | null;
}

const schema = schemaOf<School>({
  id: text,
  name: text,
  canvasUrl: text,
  issuer: text,
  clientId: optional(text),
  authorizeUrl: text,
  keysUrl: text,
  guid: optional(text),
  rootDeploymentId: optional(text),
  deploymentIds: texts,
  signingKey: record({ id: text, publicKey: text, privateKey: text }),
  apiKey: optional(record({ clientId: text, secret: text })),
  switches: record({
    grades: boolean,
    submissions: boolean,
    messaging: boolean,
    optOutStopsFlags: boolean,
  }),
  policyUrl: optional(text),
}).index({ id: 1 }, { unique: true });

const Schools = mongoose.model('School', schema);

export async function insertSchool(school: School): Promise<void> {
  await Schools.create(school);
}

export const findSchool: (id: string) => Promise<School | null> = batched((id) =>
  Schools.findOne({ id }, { _id: 0 }).lean(),
);

export function listSchools(): Promise<School[]> {
  return Schools.find({}, { _id: 0 }).sort({ name: 1 }).lean();
}

export async function updateSchool(
  id: string,
  changes: Partial<Omit<School, 'id'>>,
): Promise<void> {
  await Schools.updateOne({ id }, { $set: changes });
}

/** Sets the guid unless it is set already, and says whether it is now this one. */
export async function pinGuid(id: string, guid: string): Promise<boolean> {
  return (
    (await Schools.updateOne({ id, guid: { $in: [null, guid] } }, { guid })).matchedCount === 1
  );
}

export async function deleteSchool(id: string): Promise<void> {
  await Schools.deleteOne({ id });
}
