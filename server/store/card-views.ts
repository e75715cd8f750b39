import type { CardView } from '../analysis/suggestions/types.ts';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import type { StudentKey } from './goal-notes.ts';
import { courseCollection } from './owned.ts';

const Views = courseCollection<CardView & { courseKey: string }>(
  'cardViews',
  { studentId: String, cardId: String, shownAt: Number, openedAt: Number },
  [[{ courseKey: 1, studentId: 1, cardId: 1 }, { unique: true }]],
);

export async function recordShown(student: StudentKey, cardIds: Id[], now: Time): Promise<void> {
  if (cardIds.length === 0) return;
  const update = { $min: { shownAt: now } };
  await Views.bulkWrite(
    cardIds.map((cardId) => ({
      updateOne: { filter: { ...student, cardId }, update, upsert: true },
    })),
  );
}

/** Does nothing for a card that the student was never shown. */
export async function recordOpened(student: StudentKey, cardId: Id, now: Time): Promise<void> {
  await Views.updateOne({ ...student, cardId }, { $min: { openedAt: now } });
}

export async function wasShown(student: StudentKey, cardId: Id): Promise<boolean> {
  return (await Views.exists({ ...student, cardId })) !== null;
}

/** The course's, or one student's. */
export function listCardViews(of: StudentKey | { courseKey: string }): Promise<CardView[]> {
  return Views.find(of, { _id: 0, courseKey: 0 }).lean();
}
