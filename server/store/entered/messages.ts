import type { Id } from '../../course/record.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { boolean, number, optional, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

/** `failed` is certain, so it may be tried again. `unknown` may have arrived, so it never is. */
export type DeliveryStatus = 'waiting' | 'sending' | 'sent' | 'failed' | 'unknown';

/** One message to one person. Its text is in Canvas, and is not kept here. */
export interface Delivery {
  courseKey: string;
  /** The recipient, who for a staff digest is not a student. */
  studentId: Id;
  /** One key and recipient are sent to at most once. */
  key: string;
  senderId: Id;
  subject: string;
  status: DeliveryStatus;
  /** Why it failed, in words for a page. */
  why: string;
  /** Canvas turned this letter down. Any other that failed was held up by an outage or a restart. */
  refused?: boolean;
  /** When the status last changed. */
  at: Time;
}

type DeliveryId = Pick<Delivery, 'courseKey' | 'studentId' | 'key'>;

/** No live process leaves a delivery unfinished for this long. */
const ABANDONED_AFTER = 3 * MINUTE;

export const INTERRUPTED = 'Kith was interrupted before it could send this.';

const Deliveries = courseCollection<Delivery>(
  'messages',
  {
    studentId: text,
    key: text,
    senderId: text,
    subject: text,
    status: text,
    why: text,
    refused: optional(boolean),
    at: number,
  },
  [[{ courseKey: 1, key: 1, studentId: 1 }, { unique: true }], [{ courseKey: 1, studentId: 1 }]],
);

/** Records who is to be written to. Deliveries that already exist are left as they are. */
export async function queueDeliveries(
  deliveries: Omit<Delivery, 'status' | 'why' | 'at'>[],
): Promise<void> {
  // The unique index is what keeps two requests from both sending.
  await Deliveries.init();
  await Deliveries.bulkWrite(
    deliveries.map(({ courseKey, key, studentId, ...rest }) => ({
      updateOne: {
        filter: { courseKey, key, studentId },
        update: { $setOnInsert: { ...rest, status: 'waiting', why: '', at: Date.now() } },
        upsert: true,
      },
    })),
  );
}

/** True for the one caller who may now send it. */
export async function claimDelivery(id: DeliveryId, subject: string): Promise<boolean> {
  const { modifiedCount } = await Deliveries.updateOne(
    { ...id, status: { $in: ['waiting', 'failed'] } },
    { status: 'sending', subject, why: '', refused: false, at: Date.now() },
    { writeConcern: { w: 'majority', journal: true } },
  );
  return modifiedCount === 1;
}

export async function finishDelivery(
  id: DeliveryId,
  outcome: Pick<Delivery, 'status' | 'why' | 'refused'>,
): Promise<void> {
  await Deliveries.updateOne(id, { ...outcome, at: Date.now() });
}

/** Marks letters that were not tried. Any that another process has taken are left to it. */
export async function postponeDeliveries(
  match: Pick<Delivery, 'courseKey' | 'key'>,
  recipientIds: Id[],
  why: string,
): Promise<void> {
  await Deliveries.updateMany(
    { ...match, studentId: { $in: recipientIds }, status: 'waiting' },
    { status: 'failed', why, at: Date.now() },
  );
}

/** Forgets the unsent letters of those who are no longer to get one. */
export async function withdrawDeliveries(
  match: Pick<Delivery, 'courseKey' | 'key'>,
  keptIds: Id[],
): Promise<void> {
  const unsent = { $in: ['waiting', 'failed'] satisfies DeliveryStatus[] };
  await Deliveries.deleteMany({ ...match, studentId: { $nin: keptIds }, status: unsent });
}

/** Oldest first: those of one message, or those to one person. */
export async function listDeliveries(
  match: Pick<Delivery, 'courseKey' | 'key'> | Pick<Delivery, 'courseKey' | 'studentId'>,
): Promise<Delivery[]> {
  const deliveries = await Deliveries.find(match, { _id: 0 }).sort({ at: 1 }).lean();
  return deliveries.map(afterAnyCrash);
}

/** Those of `keys` that name a message. */
export async function findMessageKeys(courseKey: string, keys: string[]): Promise<Set<string>> {
  if (keys.length === 0) return new Set();
  return new Set(await Deliveries.distinct('key', { courseKey, key: { $in: [...new Set(keys)] } }));
}

function afterAnyCrash(delivery: Delivery): Delivery {
  if (Date.now() - delivery.at < ABANDONED_AFTER) return delivery;
  if (delivery.status === 'sending') return { ...delivery, status: 'unknown' };
  if (delivery.status !== 'waiting') return delivery;
  return { ...delivery, status: 'failed', why: INTERRUPTED };
}
