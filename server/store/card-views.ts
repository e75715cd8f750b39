import mongoose from 'mongoose';
import type { CardView } from '../analysis/suggestions/types.ts';
import type { Dismissal, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { StudentKey } from './goal-notes.ts';
import { courseCollection } from './owned.ts';

const DUPLICATE_KEY = 11000;

/** `hiddenAt` is when the student chose "Not interested". */
export type SeenCard = CardView & { hiddenAt?: Time };

const Views = courseCollection<SeenCard & { courseKey: string }>(
  'cardViews',
  { studentId: String, cardId: String, shownAt: Number, openedAt: Number, hiddenAt: Number },
  [
    [{ courseKey: 1, studentId: 1, cardId: 1 }, { unique: true }],
    [{ courseKey: 1, hiddenAt: 1 }, { partialFilterExpression: { hiddenAt: { $gte: 0 } } }],
  ],
);

/** For cards that are new to the student. Where two tabs race, the first time stands. */
export async function recordShown(student: StudentKey, cardIds: Id[], now: Time): Promise<void> {
  if (cardIds.length === 0) return;
  const rows = cardIds.map((cardId) => ({ ...student, cardId, shownAt: now }));
  try {
    await Views.collection.insertMany(rows, { ordered: false });
  } catch (error) {
    const raced = error instanceof mongoose.mongo.MongoServerError && error.code === DUPLICATE_KEY;
    if (!raced) throw error;
  }
}

/** Does nothing for a card that the student was never shown. */
export async function recordOpened(student: StudentKey, cardId: Id, now: Time): Promise<void> {
  await Views.updateOne({ ...student, cardId }, { $min: { openedAt: now } });
}

/** False for a card that the student was never shown. */
export async function saveDismissal(student: StudentKey, cardId: Id, now: Time): Promise<boolean> {
  const saved = await Views.updateOne({ ...student, cardId }, { $min: { hiddenAt: now } });
  return saved.matchedCount > 0;
}

export async function undoDismissal(student: StudentKey, cardId: Id): Promise<void> {
  await Views.updateOne({ ...student, cardId }, { $unset: { hiddenAt: 1 } });
}

/** The course's, or one student's: all of them, or those of some cards. */
export function listCardViews(
  of: StudentKey | { courseKey: string },
  cardIds?: Id[],
): Promise<SeenCard[]> {
  const filter = { ...of, ...(cardIds && { cardId: { $in: cardIds } }) };
  return Views.find(filter, { _id: 0, courseKey: 0 }).lean();
}

/** A dismissed prompt is listed under its `cardIdOf`. */
export async function listDismissals(courseKey: string, studentIds?: Id[]): Promise<Dismissal[]> {
  const rows = await Views.find({
    courseKey,
    hiddenAt: { $gte: 0 },
    ...(studentIds && { studentId: { $in: studentIds } }),
  }).lean<Required<SeenCard>[]>();
  return rows.map(({ studentId, cardId: threadId, hiddenAt: at }) => ({ studentId, threadId, at }));
}
