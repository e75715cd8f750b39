import type { FlagKind } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { number, optional, text, texts } from '../fields.ts';
import { courseCollection } from '../owned.ts';

/** What a staff member did about a student. All of the course's staff share these. */
export interface FollowUp {
  courseKey: string;
  studentId: Id;
  /** Names the form or message that made it, so that a repeated request adds nothing. */
  key: string;
  /** A note alone changes nothing in how the student stands. */
  kind: 'contacted' | 'snoozed' | 'dismissed' | 'noted';
  at: Time;
  /** When a snooze ends. */
  until: Time | null;
  /** The flags that the student had at the time. */
  flagKinds: FlagKind[];
  note: string;
  staffId: Id;
  staffName: string;
}

const FollowUps = courseCollection<FollowUp>(
  'followUps',
  {
    studentId: text,
    key: text,
    kind: text,
    at: number,
    until: optional(number),
    flagKinds: texts,
    note: text,
    staffId: text,
    staffName: text,
  },
  [[{ courseKey: 1, studentId: 1, key: 1 }, { unique: true }]],
);

export async function addFollowUp(followUp: FollowUp): Promise<void> {
  const { courseKey, studentId, key } = followUp;
  await FollowUps.updateOne(
    { courseKey, studentId, key },
    { $setOnInsert: followUp },
    { upsert: true },
  );
}

/** Gives what it removed. */
export function removeFollowUp(
  courseKey: string,
  studentId: Id,
  key: string,
): Promise<FollowUp | null> {
  return FollowUps.findOneAndDelete({ courseKey, studentId, key }).lean();
}

/** Oldest first: the whole course's, or those about some students. */
export function listFollowUps(courseKey: string, studentIds?: Id[]): Promise<FollowUp[]> {
  const about = studentIds && { studentId: { $in: studentIds } };
  return FollowUps.find({ courseKey, ...about }, { _id: 0 })
    .sort({ at: 1 })
    .lean();
}
