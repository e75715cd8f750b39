import type { Id } from '../../course/record.ts';
import { batched } from '../batched.ts';
import type { StudentKey } from './goal-notes.ts';
import { boolean, optional, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';
import { findTogether } from '../together.ts';

export interface Preferences {
  optedOut: boolean;
  /** They have read the notice of what staff see. */
  informed: boolean;
}

const PreferenceRows = courseCollection<StudentKey & Partial<Preferences>>(
  'studentPreferences',
  { studentId: text, optedOut: optional(boolean), informed: optional(boolean) },
  [[{ courseKey: 1, studentId: 1 }, { unique: true }], [{ courseKey: 1, optedOut: 1 }]],
);

export function listOptedOutIds(courseKey: string): Promise<Id[]> {
  return PreferenceRows.distinct('studentId', { courseKey, optedOut: true });
}

const preferencesAmong = batched((courseKey, studentIds: Id[]) =>
  findTogether<StudentKey & Partial<Preferences>>(PreferenceRows, {
    $or: [
      { courseKey, studentId: { $in: studentIds } },
      { courseKey, optedOut: true },
    ],
  }),
);

/** The student's own, and who in the class has opted out. */
export async function findPreferences({
  courseKey,
  studentId,
}: StudentKey): Promise<Preferences & { optedOutIds: ReadonlySet<Id> }> {
  const rows = await preferencesAmong(courseKey, [studentId]);
  const own = rows.find((row) => row.studentId === studentId);
  return {
    optedOut: own?.optedOut ?? false,
    informed: own?.informed ?? false,
    optedOutIds: new Set(rows.filter(({ optedOut }) => optedOut).map((row) => row.studentId)),
  };
}

export async function savePreferences(
  student: StudentKey,
  changes: Partial<Preferences>,
): Promise<void> {
  await PreferenceRows.updateOne(student, changes, { upsert: true });
}
