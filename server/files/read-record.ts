import { parse } from 'node:path';
import { emptyRecord } from '../course/record.ts';
import type { CourseRecord } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { UserError } from '../system/user-error.ts';
import { EVENTS, readEvents } from './events.ts';
import { buildForum } from './forum.ts';
import { POSTS, readPosts } from './posts.ts';
import { peopleOf } from './roster.ts';
import type { FileRoster } from './roster.ts';
import { readTable } from './table.ts';
import type { Table } from './table.ts';
import type { TimeOptions } from './times.ts';

export interface FileReading {
  record: CourseRecord;
  /** The time of the latest row. */
  lastAt: Time;
  /** What was odd in the files and how it was read. */
  warnings: string[];
}

/** Reads any mix of posts and events files as one course. */
export async function readRecord(paths: string[], options: TimeOptions = {}): Promise<FileReading> {
  const tables: Table[] = [];
  for (const path of paths) tables.push(await readTable(path, [POSTS, EVENTS]));

  const warnings: string[] = [];
  const roster: FileRoster = new Map();
  const postRows = readPosts(
    tables.filter(({ layout }) => layout === POSTS),
    roster,
    options,
  );
  const forum = buildForum(postRows, (message) => warnings.push(message));
  const authorIds = new Set(roster.keys());
  const events = readEvents(
    tables.filter(({ layout }) => layout === EVENTS),
    roster,
    options,
  );
  if (postRows.length + events.length === 0) {
    throw new UserError(`There are no rows under the header of ${paths.join(' or ')}.`);
  }
  if (
    authorIds.size > 0 &&
    events.length > 0 &&
    !events.some(({ actorId }) => authorIds.has(actorId))
  ) {
    warnings.push(
      'The posts and events share no id or name, so they count as different people. Use the same ids, or add author_name to the posts.',
    );
  }

  const record: CourseRecord = {
    ...emptyRecord(),
    ...forum,
    name: paths.map((path) => parse(path).name).join(', '),
    calendar: { timeZone: options.timeZone ?? 'UTC', startAt: null, endAt: null },
    people: peopleOf(roster),
    events,
  };
  const lastTimes = [
    forum.posts.at(-1)?.createdAt,
    forum.goalNotes.at(-1)?.createdAt,
    events.at(-1)?.at,
  ];
  return { record, lastAt: Math.max(...lastTimes.map((at) => at ?? 0)), warnings };
}
