import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import {
  cellReader,
  idReader,
  isEmpty,
  refuseEmpty,
  roleReader,
  toKeyword,
  toText,
} from './cells.ts';
import type { Layout } from './header.ts';
import { enrol } from './roster.ts';
import type { FileRoster } from './roster.ts';
import { placeOf, quoted, rowError } from './table.ts';
import type { Row, Table } from './table.ts';
import { timeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

export const POSTS: Layout = {
  kind: 'posts',
  required: ['post_id', 'thread_id', 'parent_id', 'author_id', 'role', 'created_at'],
  optional: ['title', 'text', 'author_name', 'kind'],
};

export interface PostRow {
  id: Id;
  /** Null for a goal note. */
  threadId: Id | null;
  parentId: Id | null;
  authorId: Id | null;
  createdAt: Time;
  title: string;
  text: string;
  row: Row;
}

const COMPARED = ['threadId', 'parentId', 'authorId', 'createdAt', 'title', 'text'] as const;

/** The rows of posts files, each post once. Their authors join the roster. */
export function readPosts(tables: Table[], roster: FileRoster, options: TimeOptions): PostRow[] {
  const posts = new Map<string, PostRow>();
  for (const post of tables.flatMap((table) => readRows(table, roster, options))) {
    const earlier = posts.get(post.id);
    if (!earlier) posts.set(post.id, post);
    else if (COMPARED.some((field) => earlier[field] !== post[field])) {
      const cause = `post_id ${quoted(post.id)} also names a different post (${placeOf(earlier.row)}). Give each post its own id.`;
      throw rowError(post.row, cause);
    }
  }
  return [...posts.values()];
}

function readRows(table: Table, roster: FileRoster, options: TimeOptions): PostRow[] {
  const read = {
    id: idReader(table, 'post_id'),
    threadId: idReader(table, 'thread_id'),
    parentId: idReader(table, 'parent_id'),
    authorId: idReader(table, 'author_id'),
    name: table.cellOf('author_name'),
    role: roleReader(table),
    createdAt: timeReader(table, 'created_at', options),
    title: table.cellOf('title'),
    text: table.cellOf('text'),
    isNote: cellReader(table, 'kind', isGoalNote),
  };
  const posts: PostRow[] = [];
  table.forEach((row) => {
    const isNote = read.isNote(row);
    const post = {
      id: read.id(row) ?? refuseEmpty(row, 'post_id'),
      threadId: isNote ? null : (read.threadId(row) ?? refuseEmpty(row, 'thread_id')),
      parentId: isNote ? null : read.parentId(row),
      authorId:
        read.authorId(row) ?? (isNote ? refuseEmpty(row, 'author_id of a goal note') : null),
      createdAt: read.createdAt(row),
      title: toText(read.title(row)),
      text: toText(read.text(row)),
      row,
    };
    if (post.authorId !== null) {
      const role = read.role(row) ?? refuseEmpty(row, 'role');
      enrol(roster, post.authorId, { name: read.name(row), role, firstAt: post.createdAt, row });
    }
    posts.push(post);
  });
  return posts;
}

function isGoalNote(kind: string, row: Row): boolean {
  if (isEmpty(kind) || toKeyword(kind) === 'post') return false;
  if (toKeyword(kind) === 'goal_note') return true;
  throw rowError(row, `kind ${quoted(kind)} should be post or goal_note.`);
}
