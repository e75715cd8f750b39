import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import {
  cellReader,
  idReader,
  idsReader,
  isEmpty,
  roleReader,
  textReader,
  toKeyword,
} from './cells.ts';
import { CANVAS_DISCUSSIONS } from './layouts.ts';
import { markupOf } from './markup.ts';
import type { MarkedText } from './markup.ts';
import type { RosterEntry } from './roster.ts';
import { placeOf, quoted, rowError } from './table.ts';
import type { Place, Row, Table } from './table.ts';
import { optionalTimeReader, timeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

export const ROW_KINDS = ['post', 'goal_note', 'prompt', 'deleted', 'enrolment'] as const;

export interface PostRow extends MarkedText {
  id: Id;
  kind: (typeof ROW_KINDS)[number];
  /** A post has either or both. */
  topicId: Id | null;
  threadId: Id | null;
  parentId: Id | null;
  authorId: Id | null;
  author: Pick<RosterEntry, 'name' | 'role' | 'leftAt'>;
  createdAt: Time;
  title: string;
  place: Place;
}

const COMPARED = [
  'topicId',
  'threadId',
  'parentId',
  'authorId',
  'createdAt',
  'title',
  'text',
] as const;
const MOODLE_HTML = '1';

/** The rows of posts files, each post once. */
export function readPosts(tables: Table[], options: TimeOptions): PostRow[] {
  const posts = new Map<string, PostRow>();
  for (const post of tables.flatMap((table) => readRows(table, options))) {
    const earlier = posts.get(post.id);
    if (!earlier) posts.set(post.id, post);
    else if (COMPARED.some((field) => earlier[field] !== post[field])) {
      const cause = `post_id ${quoted(post.id)} also names a different post (${placeOf(earlier.place)}). Give each post its own id.`;
      throw rowError(post.place, cause);
    }
  }
  return [...posts.values()];
}

function readRows(table: Table, options: TimeOptions): PostRow[] {
  const read = {
    id: idReader(table, 'post_id'),
    topicId: idReader(table, 'topic_id'),
    threadId: idReader(table, 'thread_id'),
    parentId: idReader(table, 'parent_id'),
    authorId: idReader(table, 'author_id'),
    name: textReader(table, 'author_name'),
    role: roleReader(table),
    createdAt: timeReader(table, 'created_at', options),
    leftAt: optionalTimeReader(table, 'left_at', options),
    title: textReader(table, 'title'),
    text: textReader(table, 'text'),
    format: table.cellOf('text_format'),
    mentionIds: idsReader(table, 'mention_ids'),
    kind: kindReader(table),
    isLeftOut: leftOutReader(table),
  };
  const posts: PostRow[] = [];
  table.forEach((row) => {
    if (read.isLeftOut(row)) return;
    const kind = read.kind(row);
    const isPersonal = kind === 'goal_note' || kind === 'enrolment';
    const text = kind === 'deleted' ? '' : read.text(row);
    const post: PostRow = {
      id: read.id(row) ?? table.refuseEmpty(row, 'post_id'),
      kind,
      topicId: isPersonal ? null : read.topicId(row),
      threadId: isPersonal ? null : read.threadId(row),
      parentId: isPersonal ? null : read.parentId(row),
      authorId: kind === 'deleted' ? null : read.authorId(row),
      author: { name: read.name(row), role: null, leftAt: read.leftAt(row) },
      createdAt: read.createdAt(row),
      title: read.title(row),
      text,
      markup: markupOf(text, read.format(row) === MOODLE_HTML ? 'html' : table.layout.markup),
      mentionIds: read.mentionIds(row),
      place: { source: row.source, offset: row.offset },
    };
    if (isPersonal && post.authorId === null) table.refuseEmpty(row, 'author_id');
    if (kind === 'prompt' && post.topicId === null) table.refuseEmpty(row, 'topic_id');
    if (!isPersonal && post.topicId === null && post.threadId === null)
      table.refuseEmpty(row, table.has('thread_id') ? 'thread_id' : 'topic_id');
    if (post.authorId !== null) post.author.role = read.role(row);
    posts.push(post);
  });
  return posts;
}

/** Private replies, Canvas Data's deletions, and the row of a topic that has no posts. */
function leftOutReader(table: Table): (row: Row) => boolean {
  const privateTo = idReader(table, 'private_to');
  const change = table.cellOf('change');
  const post = ['post_id', 'created_at'].map((name) => table.cellOf(name));
  const listsTopics = table.layout === CANVAS_DISCUSSIONS;
  return (row) =>
    (privateTo(row) ?? '0') !== '0' ||
    change(row) === 'D' ||
    (listsTopics && post.every((cellOf) => isEmpty(cellOf(row))));
}

function kindReader(table: Table): (row: Row) => PostRow['kind'] {
  const isDeleted = cellReader(table, 'state', (cell) => /^(deleted|1|1\.0|true|yes)$/i.test(cell));
  const content = ['author_id', 'text'].map((name) => table.cellOf(name));
  // Canvas's API gives a deleted reply with neither.
  const isBlank = (row: Row): boolean =>
    table.layout === CANVAS_DISCUSSIONS && content.every((cellOf) => isEmpty(cellOf(row)));
  const stated = cellReader(table, 'kind', (cell, row) => {
    const kind = isEmpty(cell) ? 'post' : ROW_KINDS.find((each) => each === toKeyword(cell));
    if (kind) return kind;
    throw rowError(row, `kind ${quoted(cell)} should be one of ${ROW_KINDS.join(', ')}.`);
  });
  return (row) => (isDeleted(row) || isBlank(row) ? 'deleted' : stated(row));
}
