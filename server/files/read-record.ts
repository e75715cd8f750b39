import { parse } from 'node:path';
import { min } from 'd3-array';
import { emptyRecord } from '../course/record.ts';
import type { CourseEvent, CourseRecord, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { UserError } from '../system/user-error.ts';
import { listedPeople, readClassList } from './class-list.ts';
import { placeDeepReplies } from './discussions.ts';
import { readEvents } from './events.ts';
import { buildForum } from './forum.ts';
import { CANVAS_DATA_ENTRIES, COURSE_LAYOUTS, ROSTER_LAYOUTS } from './layouts.ts';
import type { Layout } from './layouts.ts';
import { readMarkup } from './markup.ts';
import { readPosts } from './posts.ts';
import type { PostRow } from './posts.ts';
import { applyClassList, enrol, peopleOf } from './roster.ts';
import type { FileRoster } from './roster.ts';
import { appointStaff, guessStaff, inWords } from './staff.ts';
import { spanWithoutStrays } from './stray-times.ts';
import { readTable, rowError } from './table.ts';
import type { Table } from './table.ts';
import type { TextOptions, Warn } from './text.ts';
import type { TimeOptions } from './times.ts';
import { chooseCourse, keepDiscussions, readTopics } from './topics.ts';
import type { TopicRow } from './topics.ts';

export interface ReadingOptions extends TimeOptions, TextOptions {
  staff?: Id[];
  /** The path of a class list. */
  roster?: string;
  /** Canvas's id for the course, where the files hold several. */
  course?: Id;
}

export interface FileReading {
  record: CourseRecord;
  /** The time of the latest row. */
  lastAt: Time;
  /** What was odd in the files and how it was read. */
  warnings: string[];
  /** The actions to which an events file gives points. */
  scoredActions: Set<string>;
}

/** Reads any mix of files as one course. `warn` hears each warning at once, before any refusal. */
export async function readRecord(
  paths: string[],
  given: ReadingOptions = {},
): Promise<FileReading> {
  const warnings: string[] = [];
  const warn: Warn = (message) => {
    if (warnings.includes(message)) return;
    warnings.push(message);
    given.warn?.(message);
  };
  const options = { ...given, warn };
  const tables: Table[] = [];
  for (const path of paths) tables.push(await readTable(path, COURSE_LAYOUTS, options));
  if (options.roster !== undefined)
    tables.push(await readTable(options.roster, ROSTER_LAYOUTS, options));
  const tablesOf = (kind: Layout['kind']): Table[] =>
    tables.filter(({ layout }) => layout.kind === kind);

  const allTopics = readTopics(tables, options);
  const allListed = tablesOf('roster').flatMap((table) => readClassList(table, options));
  const courseId = chooseCourse(allTopics, allListed, options.course);
  const classList = allListed.filter((row) => (row.courseId ?? courseId) === courseId);
  const { topics, rows } = keepDiscussions(
    allTopics,
    readPosts(tablesOf('posts'), options),
    options.course,
    warn,
  );
  await readMarkup([...topics, ...rows]);
  if (tablesOf('posts').every(({ layout }) => layout === CANVAS_DATA_ENTRIES))
    placeDeepReplies(rows);

  const roster = rosterOf(topics, rows);
  const authorIds = new Set(roster.keys());
  const { events, scoredActions } = readEvents(tablesOf('events'), roster, classList, options);
  const times = timesOf(rows, events);
  if (times.length === 0) {
    throw new UserError(`There are no rows of posts or events in ${paths.join(' or ')}.`);
  }
  if (
    authorIds.size > 0 &&
    events.length > 0 &&
    !events.some((one) => authorIds.has(one.actorId))
  ) {
    warn(
      'The posts and events share no id or name, so they count as different people. Use the same ids, or add author_name to the posts.',
    );
  }
  const { firstAt, lastAt } = spanWithoutStrays(times, tables, options, warn);

  const listed = listedPeople(classList, firstAt);
  const unlistedIds = applyClassList(roster, listed);
  if (options.staff) appointStaff(roster, options.staff, warn);
  else {
    if (listed.size === 0) refuseMissingRoles(tablesOf('posts'), rows, roster);
    const unlistedTopics = topics.filter(({ authorId }) => !listed.has(authorId ?? ''));
    guessStaff(roster, unlistedTopics, rows, warn);
  }
  const strangerIds = unlistedIds.filter((id) => roster.get(id)!.role !== 'staff');
  if (tablesOf('roster').length > 0 && strangerIds.length > 0) {
    warn(
      `The roster lacks ${inWords(roster, strangerIds)}. They count as students: check that it has the same ids, or name staff with --staff.`,
    );
  }

  const record: CourseRecord = {
    ...emptyRecord(),
    ...buildForum(rows, topics, roster, warn),
    name: paths.map((path) => parse(path).name).join(', '),
    calendar: { timeZone: options.timeZone ?? 'UTC', startAt: null, endAt: null },
    people: peopleOf(roster),
    events,
  };
  return { record, lastAt, warnings, scoredActions };
}

function rosterOf(topics: TopicRow[], rows: PostRow[]): FileRoster {
  const roster: FileRoster = new Map();
  for (const { authorId, author, createdAt: firstAt, place } of rows) {
    const { name, role, leftAt } = author;
    if (authorId !== null) enrol(roster, authorId, { name, role, leftAt, firstAt, place });
  }
  for (const { id, authorId, authorName: name, openedAt, place } of topics) {
    const firstAt = openedAt ?? rows.find(({ topicId }) => topicId === id)?.createdAt;
    if (authorId !== null && firstAt !== undefined)
      enrol(roster, authorId, { name, role: null, firstAt, leftAt: null, place });
  }
  return roster;
}

/** Oldest first. People may enrol months before the course starts. */
function timesOf(rows: PostRow[], events: CourseEvent[]): Float64Array {
  const start = min(rows, ({ kind, createdAt }) => (kind === 'enrolment' ? null : createdAt));
  const posted = rows
    .flatMap(({ createdAt, author: { leftAt } }) => (leftAt ? [createdAt, leftAt] : createdAt))
    .filter((at) => at >= (start ?? Infinity));
  const times = new Float64Array(posted.length + events.length);
  times.set(posted);
  events.forEach(({ at }, index) => (times[posted.length + index] = at));
  return posted.length > 0 ? times.sort() : times;
}

/** A file that has the column has to fill it, once for each person. */
function refuseMissingRoles(tables: Table[], rows: PostRow[], roster: FileRoster): void {
  if (!tables.every((table) => table.has('role'))) return;
  const row = rows.find(({ authorId }) => authorId !== null && !roster.get(authorId)!.role);
  if (row) throw rowError(row.place, 'role is empty.');
}
