// Canvas's answers to checks, for every process to use. They are marks, and hold no text.
import { flatGroup } from 'd3-array';
import type { CheckAnswer } from '../../canvas/confirmer.ts';
import type { Mark } from '../../canvas/marks.ts';
import type { Doubts } from '../../canvas/reading.ts';
import type { Id } from '../../course/record.ts';
import { MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { batched } from '../batched.ts';
import { date, listOf, number, optional, text, texts } from '../fields.ts';
import { courseCollection } from '../owned.ts';

export interface Confirmation extends Pick<CheckAnswer, 'key' | 'mark'> {
  at: Time;
}

/** Answers that came together. One request brings up to a hundred. */
interface ConfirmationRow {
  courseKey: string;
  topicId: Id;
  studentId?: Id;
  at: Time;
  keys: string[];
  marks: (Mark | null)[];
  /** In a row with no answers: what the next sync should read again in the topic. */
  doubt?: keyof Doubts;
  expiresAt: Date;
}

const KEPT_FOR = 15 * MINUTE;

const Confirmations = courseCollection<ConfirmationRow>(
  'confirmations',
  {
    topicId: text,
    studentId: optional(text),
    at: number,
    keys: texts,
    marks: listOf(optional(text)),
    doubt: optional(text),
    expiresAt: date,
  },
  [[{ courseKey: 1, keys: 1 }], [{ expiresAt: 1 }, { expireAfterSeconds: 0 }]],
);

const insertRows = batched(
  (courseKey, rows: Omit<ConfirmationRow, 'courseKey' | 'expiresAt'>[]) => {
    const expiresAt = new Date(Date.now() + KEPT_FOR);
    return Confirmations.collection.insertMany(
      rows.map((row) => ({ courseKey, ...row, expiresAt })),
      // Canvas can be asked again, so these need not survive a failover.
      { writeConcern: { w: 1 } },
    );
  },
);

/** Every kept answer with one of these keys, and those that came with it. */
export const findConfirmations = batched(
  async (courseKey, wanted: string[]): Promise<Confirmation[]> => {
    const rows = await Confirmations.collection
      .find<ConfirmationRow>({ courseKey, keys: { $in: [...new Set(wanted)] } })
      .toArray();
    return rows.flatMap(({ at, keys, marks }) =>
      keys.map((key, index) => ({ key, mark: marks[index] ?? null, at })),
    );
  },
);

export async function saveConfirmations(
  courseKey: string,
  answers: (CheckAnswer & Confirmation)[],
): Promise<void> {
  const rows = flatGroup(
    answers,
    ({ topicId }) => topicId,
    ({ studentId }) => studentId,
    ({ at }) => at,
  ).map(([topicId, studentId, at, together]) => ({
    topicId,
    ...(studentId !== undefined && { studentId }),
    at,
    keys: together.map(({ key }) => key),
    marks: together.map(({ mark }) => mark),
  }));
  if (rows.length > 0) await insertRows(courseKey, rows);
}

/** False if the same doubt has been raised since the answer's time. */
export async function raiseDoubt(
  courseKey: string,
  { topicId, at }: Pick<ConfirmationRow, 'topicId' | 'at'>,
  doubt: keyof Doubts,
): Promise<boolean> {
  if (await Confirmations.exists({ courseKey, topicId, doubt, at: { $gte: at } })) return false;
  await insertRows(courseKey, [{ topicId, doubt, at: Date.now(), keys: [], marks: [] }]);
  return true;
}

export async function findDoubts(courseKey: string): Promise<Doubts> {
  const topicIds = (doubt: keyof Doubts): Promise<Id[]> =>
    Confirmations.distinct('topicId', { courseKey, doubt });
  return { entries: await topicIds('entries'), audiences: await topicIds('audiences') };
}
