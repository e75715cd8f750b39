import type { Dismissal, Id } from '../course/record.ts';
import { courseCollection } from './owned.ts';

const Dismissals = courseCollection<Dismissal & { courseKey: string }>(
  'dismissals',
  { studentId: String, threadId: String, at: Number },
  [[{ courseKey: 1, studentId: 1, threadId: 1 }, { unique: true }]],
);

const Preferences = courseCollection<{ courseKey: string; studentId: Id; optedOut: boolean }>(
  'studentPreferences',
  { studentId: String, optedOut: Boolean },
  [[{ courseKey: 1, studentId: 1 }, { unique: true }]],
);

export function listDismissals(courseKey: string): Promise<Dismissal[]> {
  return Dismissals.find({ courseKey }, { _id: 0, courseKey: 0 }).lean();
}

export function listOptedOutIds(courseKey: string): Promise<Id[]> {
  return Preferences.distinct('studentId', { courseKey, optedOut: true });
}
