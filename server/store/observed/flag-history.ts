import { group, min } from 'd3-array';
import type { FlagKind, RaisedFlag } from '../../analysis/flags/types.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { number, optional, text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

/** One unbroken stretch in which a student had one kind of flag. */
interface FlagEpisode extends RaisedFlag {
  /** Null while the flag stands. */
  clearedAt: Time | null;
}

const Episodes = courseCollection<FlagEpisode & { courseKey: string }>(
  'flagEpisodes',
  { studentId: text, kind: text, raisedAt: number, clearedAt: optional(number) },
  [[{ courseKey: 1, studentId: 1, kind: 1, raisedAt: 1 }, { unique: true }]],
);

/** Every flag ever raised in the course, oldest first. */
export async function readFlagHistory(courseKey: string): Promise<FlagEpisode[]> {
  const episodes = await Episodes.find({ courseKey }, { _id: 0, courseKey: 0 }).lean();
  return episodes.sort((a, b) => a.raisedAt - b.raisedAt);
}

export function listEverFlaggedIds(courseKey: string): Promise<Id[]> {
  return Episodes.distinct('studentId', { courseKey });
}

/** Writes episodes by student, kind and time raised, so that writing one twice changes nothing. */
export async function saveEpisodes(courseKey: string, episodes: FlagEpisode[]): Promise<void> {
  if (episodes.length === 0) return;
  await Episodes.bulkWrite(
    episodes.map(({ clearedAt, ...raised }) => ({
      updateOne: {
        filter: { courseKey, ...raised },
        update: { $set: { clearedAt } },
        upsert: true,
      },
    })),
  );
}

export interface FlagChange {
  /** When the oldest of their standing flags was raised. Null when none stands. */
  flaggedSince: Time | null;
  /** The kinds that stood at the earlier time. Empty for a student who is newly flagged. */
  kindsThen: FlagKind[];
}

/** How those of the students who are flagged now, or were at `then`, compare with that time. */
export async function readFlagChanges(
  courseKey: string,
  then: Time,
  studentIds: Id[],
): Promise<Map<Id, FlagChange>> {
  const episodes = await Episodes.find(
    {
      courseKey,
      studentId: { $in: studentIds },
      $or: [{ clearedAt: null }, { raisedAt: { $lte: then }, clearedAt: { $gt: then } }],
    },
    { _id: 0, courseKey: 0 },
  ).lean();
  const changes = new Map<Id, FlagChange>();
  for (const [studentId, own] of group(episodes, (episode) => episode.studentId)) {
    changes.set(studentId, {
      flaggedSince:
        min(own, ({ raisedAt, clearedAt }) => (clearedAt === null ? raisedAt : null)) ?? null,
      kindsThen: own.filter(({ raisedAt }) => raisedAt <= then).map(({ kind }) => kind),
    });
  }
  return changes;
}
