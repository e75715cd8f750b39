import type { CardView } from '../analysis/suggestions/types.ts';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { StudentKey } from './goal-notes.ts';
import { number, optional, text } from './fields.ts';
import { courseCollection, isDuplicateKey } from './owned.ts';

const Views = courseCollection<CardView & { courseKey: string }>(
  'cardViews',
  { studentId: text, cardId: text, shownAt: number, openedAt: optional(number) },
  [[{ courseKey: 1, studentId: 1, cardId: 1 }, { unique: true }]],
);

/** For cards that are new to the student. Where two tabs race, the first time stands. */
export async function recordShown(student: StudentKey, cardIds: Id[], now: Time): Promise<void> {
  if (cardIds.length === 0) return;
  const rows = cardIds.map((cardId) => ({ ...student, cardId, shownAt: now }));
  try {
    await Views.collection.insertMany(rows, { ordered: false });
  } catch (error) {
    if (!isDuplicateKey(error)) throw error;
  }
}

/** Does nothing for a card that the student was never shown. */
export async function recordOpened(student: StudentKey, cardId: Id, now: Time): Promise<void> {
  await Views.updateOne({ ...student, cardId }, { $min: { openedAt: now } });
}

export async function wasShown(student: StudentKey, cardId: Id): Promise<boolean> {
  return (await Views.exists({ ...student, cardId })) !== null;
}

/** All of these students' cards, or only the named ones. */
export function listCardViews(
  courseKey: string,
  studentIds: Id[],
  cardIds?: Id[],
): Promise<CardView[]> {
  const filter = {
    courseKey,
    studentId: { $in: studentIds },
    ...(cardIds && { cardId: { $in: cardIds } }),
  };
  return Views.find(filter, { _id: 0, courseKey: 0 }).lean();
}
