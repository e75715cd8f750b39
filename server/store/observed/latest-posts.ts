// Where students have written since the last sync, as their own pages found out. It holds no text.
import type { Written } from '../../analysis/standings.ts';
import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { batched } from '../batched.ts';
import { date, number, numbers, optional, text, texts } from '../fields.ts';
import { courseCollection, studentRows } from '../owned.ts';

export interface LatestPosts extends Written {
  studentId: Id;
  /** When the reading began. */
  at: Time;
}

const Rows = courseCollection<LatestPosts & { courseKey: string; expiresAt: Date }>(
  'latestPosts',
  {
    studentId: text,
    topicId: text,
    at: number,
    threadIds: texts,
    parentIds: texts,
    firstPostAt: optional(number),
    replyTimes: numbers,
    expiresAt: date,
  },
  [
    [{ courseKey: 1, studentId: 1, topicId: 1 }, { unique: true }],
    [{ expiresAt: 1 }, { expireAfterSeconds: 0 }],
  ],
);

export const listLatestPosts: (courseKey: string, studentIds: Id[]) => Promise<LatestPosts[]> =
  studentRows(Rows);

export const saveLatestPosts = batched(async (courseKey, rows: LatestPosts[]): Promise<void> => {
  if (rows.length === 0) return;
  const expiresAt = new Date(Date.now() + AUDIENCE_LIFETIME);
  await Rows.collection.bulkWrite(
    rows.map((row) => ({
      replaceOne: {
        filter: { courseKey, studentId: row.studentId, topicId: row.topicId },
        replacement: { courseKey, ...row, expiresAt },
        upsert: true,
      },
    })),
    { ordered: false },
  );
});
