import type { Merge } from '../../course/merges.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { boolean, number, optional, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

export const QUEUE_SUBJECTS = ['student', 'post', 'group'] as const;

/** Who on the teaching team has a flagged student, a waiting post or a silent group. */
export interface QueueItem {
  courseKey: string;
  subject: (typeof QUEUE_SUBJECTS)[number];
  subjectId: Id;
  /** The student, or the post's author. Null for a group. */
  studentId: Id | null;
  assigneeId: Id | null;
  done: boolean;
  /** Who last changed it, and when. */
  staffId: Id;
  at: Time;
}

const Queue = courseCollection<QueueItem>(
  'queue',
  {
    subject: text,
    subjectId: text,
    studentId: optional(text),
    assigneeId: optional(text),
    done: boolean,
    staffId: text,
    at: number,
  },
  [[{ courseKey: 1, subject: 1, subjectId: 1 }, { unique: true }]],
);

export async function saveQueueItem(item: QueueItem): Promise<void> {
  const { courseKey, subject, subjectId } = item;
  await Queue.updateOne({ courseKey, subject, subjectId }, item, { upsert: true });
}

/** Oldest first. */
export function listQueue(courseKey: string): Promise<QueueItem[]> {
  return Queue.find({ courseKey }, { _id: 0 }).sort({ at: 1 }).lean();
}

/** The waiting posts that staff have marked done. */
export async function listDonePostIds(courseKey: string): Promise<Set<Id>> {
  return new Set(await Queue.distinct('subjectId', { courseKey, subject: 'post', done: true }));
}

/** Where both accounts have an item, the survivor's stays. */
export async function moveQueueItem(courseKey: string, { fromId, intoId }: Merge): Promise<void> {
  const from = { courseKey, subject: 'student', subjectId: fromId } as const;
  if (await Queue.exists({ ...from, subjectId: intoId })) await Queue.deleteOne(from);
  else await Queue.updateOne(from, { subjectId: intoId });
}
