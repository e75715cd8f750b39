import type { Dismissal, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { recordRestored, wasShown } from '../observed/card-views.ts';
import { number, text } from '../fields.ts';
import type { StudentKey } from './goal-notes.ts';
import { courseCollection, studentRows } from '../owned.ts';

/** A card on which the student chose "Not interested". */
const Dismissals = courseCollection<StudentKey & { cardId: Id; at: Time }>(
  'dismissals',
  { studentId: text, cardId: text, at: number },
  [[{ courseKey: 1, studentId: 1, cardId: 1 }, { unique: true }]],
);

/** False for a card that the student was never shown. */
export async function saveDismissal(student: StudentKey, cardId: Id, now: Time): Promise<boolean> {
  if (!(await wasShown(student, cardId))) return false;
  await Dismissals.updateOne({ ...student, cardId }, { $min: { at: now } }, { upsert: true });
  return true;
}

export async function undoDismissal(student: StudentKey, cardId: Id, now: Time): Promise<void> {
  await recordRestored(student, cardId, now);
  await Dismissals.deleteOne({ ...student, cardId });
}

const dismissalsOf = studentRows(Dismissals);

/** A dismissed prompt is listed under its `cardIdOf`. */
export async function listDismissals(courseKey: string, studentIds?: Id[]): Promise<Dismissal[]> {
  const rows = await (studentIds
    ? dismissalsOf(courseKey, studentIds)
    : Dismissals.find({ courseKey }).lean());
  return rows.map(({ studentId, cardId: threadId, at }) => ({ studentId, threadId, at }));
}
