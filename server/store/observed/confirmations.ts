// Canvas's latest answer to each check, for every process to use. It holds marks, and no text.
import type { CheckAnswer } from '../../canvas/confirmer.ts';
import type { Doubts } from '../../canvas/reading.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { batched } from '../batched.ts';
import { date, number, optional, text } from '../fields.ts';
import { courseCollection, isDuplicateKey } from '../owned.ts';

export interface Confirmation extends CheckAnswer {
  at: Time;
  /** What the next sync should read again, since the answer differs from the last reading. */
  doubt?: keyof Doubts;
}

const KEPT_FOR = 15 * MINUTE;
/** The row whose `at` is the end of one process's turn to ask Canvas. */
const TURN = 'turn';

const Confirmations = courseCollection<Confirmation & { courseKey: string; expiresAt: Date }>(
  'confirmations',
  {
    key: text,
    topicId: text,
    studentId: optional(text),
    mark: optional(text),
    at: number,
    doubt: optional(text),
    expiresAt: date,
  },
  [
    [{ courseKey: 1, key: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

type Found = Pick<Confirmation, 'key' | 'mark' | 'at' | 'doubt'>;

/** By key. Callers who come together share a query, so there may be others' too. */
export const findConfirmations = batched(
  async (courseKey, keys: string[]): Promise<ReadonlyMap<string, Found>> => {
    const rows = await Confirmations.collection
      .find<Found>(
        { courseKey, key: { $in: [...new Set(keys)] } },
        { projection: { _id: 0, key: 1, mark: 1, at: 1, doubt: 1 } },
      )
      .toArray();
    return new Map(rows.map((row) => [row.key, row]));
  },
);

export async function saveConfirmations(courseKey: string, rows: Confirmation[]): Promise<void> {
  if (rows.length === 0) return;
  const expiresAt = new Date(Date.now() + KEPT_FOR);
  // Pages wait for this. Thousands of upserts take seconds on a busy server, and inserts do not.
  const unjournalled = { writeConcern: { w: 1 } };
  const keys = rows.map(({ key }) => key);
  await Confirmations.collection.deleteMany({ courseKey, key: { $in: keys } }, unjournalled);
  await Confirmations.collection
    .insertMany(
      rows.map((row) => ({ courseKey, ...row, expiresAt })),
      { ordered: false, ...unjournalled },
    )
    .catch((error: unknown) => {
      if (!isDuplicateKey(error)) throw error;
    });
}

/** False if every one of them was in doubt already. */
export async function raiseDoubt(
  courseKey: string,
  keys: string[],
  doubt: keyof Doubts,
): Promise<boolean> {
  const { modifiedCount } = await Confirmations.updateMany(
    { courseKey, key: { $in: keys } },
    { doubt },
  );
  return modifiedCount > 0;
}

export async function findDoubts(courseKey: string): Promise<Doubts> {
  const rows = await Confirmations.find({ courseKey, doubt: { $exists: true } }).lean();
  const topicIds = (kind: keyof Doubts): string[] =>
    rows.filter(({ doubt }) => doubt === kind).map(({ topicId }) => topicId);
  return { entries: topicIds('entries'), audiences: topicIds('audiences') };
}

/** False while another process has the turn. */
export async function takeTurn(courseKey: string, until: Time): Promise<boolean> {
  try {
    await Confirmations.collection.updateOne(
      { courseKey, key: TURN, at: { $lte: Date.now() } },
      { $set: { at: until, topicId: '', expiresAt: new Date(until) } },
      { upsert: true },
    );
    return true;
  } catch (error) {
    if (isDuplicateKey(error)) return false;
    throw error;
  }
}

export async function endTurn(courseKey: string, until: Time): Promise<void> {
  await Confirmations.deleteOne({ courseKey, key: TURN, at: until });
}
