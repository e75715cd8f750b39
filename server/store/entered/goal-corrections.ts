import type { Merge } from '../../course/merges.ts';
import type { GoalCorrection, Id } from '../../course/record.ts';
import { boolean, number, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

const Corrections = courseCollection<GoalCorrection & { courseKey: string; studentId: Id }>(
  'goalCorrections',
  { studentId: text, noteId: text, hasGoal: boolean, at: number },
  [[{ courseKey: 1, noteId: 1 }, { unique: true }]],
);

export function listGoalCorrections(courseKey: string): Promise<GoalCorrection[]> {
  return Corrections.find({ courseKey }, { _id: 0, courseKey: 0, studentId: 0 }).lean();
}

/** `studentId` is the note's author, so that erasing them erases it. */
export async function saveGoalCorrection(
  courseKey: string,
  studentId: Id,
  { noteId, hasGoal, at }: GoalCorrection,
): Promise<void> {
  await Corrections.updateOne({ courseKey, noteId }, { studentId, hasGoal, at }, { upsert: true });
}

/** A submission's note has its author's id at the end of its own. */
export async function moveGoalCorrections(
  courseKey: string,
  { fromId, intoId }: Merge,
): Promise<void> {
  const noteId = new RegExp(`^assignment-\\d+-${fromId}$`);
  for (const row of await Corrections.find({ courseKey, noteId }).lean()) {
    const moved = { ...row, noteId: row.noteId.slice(0, -fromId.length) + intoId };
    await saveGoalCorrection(courseKey, intoId, moved);
    await Corrections.deleteOne({ _id: row._id });
  }
}
