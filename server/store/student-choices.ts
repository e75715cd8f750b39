import type { Dismissal, Id } from '../course/record.ts';
import type { StudentKey } from './goal-notes.ts';
import { courseCollection } from './owned.ts';

export interface Preferences {
  optedOut: boolean;
  /** They have read the notice of what staff see. */
  informed: boolean;
}

/** A dismissed prompt is kept under its `cardIdOf`. */
const Dismissals = courseCollection<Dismissal & { courseKey: string }>(
  'dismissals',
  { studentId: String, threadId: String, at: Number },
  [[{ courseKey: 1, studentId: 1, threadId: 1 }, { unique: true }]],
);

const PreferenceRows = courseCollection<StudentKey & Partial<Preferences>>(
  'studentPreferences',
  { studentId: String, optedOut: Boolean, informed: Boolean },
  [[{ courseKey: 1, studentId: 1 }, { unique: true }], [{ courseKey: 1, optedOut: 1 }]],
);

export function listDismissals(courseKey: string, studentIds?: Id[]): Promise<Dismissal[]> {
  const filter = { courseKey, ...(studentIds && { studentId: { $in: studentIds } }) };
  return Dismissals.find(filter, { _id: 0, courseKey: 0 }).lean();
}

export async function saveDismissal(courseKey: string, dismissal: Dismissal): Promise<void> {
  const { at, ...pair } = dismissal;
  await Dismissals.updateOne({ courseKey, ...pair }, { $setOnInsert: { at } }, { upsert: true });
}

export async function undoDismissal(student: StudentKey, threadId: Id): Promise<void> {
  await Dismissals.deleteOne({ ...student, threadId });
}

export function listOptedOutIds(courseKey: string): Promise<Id[]> {
  return PreferenceRows.distinct('studentId', { courseKey, optedOut: true });
}

export async function findPreferences(student: StudentKey): Promise<Preferences> {
  const row = await PreferenceRows.findOne(student).lean();
  return { optedOut: row?.optedOut ?? false, informed: row?.informed ?? false };
}

export async function savePreferences(
  student: StudentKey,
  changes: Partial<Preferences>,
): Promise<void> {
  await PreferenceRows.updateOne(student, changes, { upsert: true });
}
