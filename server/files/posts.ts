import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import {
  isEmpty,
  optionalIds,
  optionalRoles,
  parseColumn,
  requiredIds,
  toKeyword,
} from './cells.ts';
import type { Layout } from './header.ts';
import { enrol } from './roster.ts';
import type { Roster } from './roster.ts';
import { quoted, rowError } from './table.ts';
import type { Table } from './table.ts';
import { readTimes } from './times.ts';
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
  table: Table;
  row: number;
}

const COMPARED = ['threadId', 'parentId', 'authorId', 'createdAt', 'title', 'text'] as const;

/** The rows of posts files, each post once. Their authors join the roster. */
export function readPosts(tables: Table[], roster: Roster, options: TimeOptions): PostRow[] {
  const posts = new Map<string, PostRow>();
  for (const post of tables.flatMap((table) => readRows(table, roster, options))) {
    const earlier = posts.get(post.id);
    if (!earlier) posts.set(post.id, post);
    else if (COMPARED.some((field) => earlier[field] !== post[field])) {
      const cause = `post_id ${quoted(post.id)} also names a different post (${earlier.table.place(earlier.row)}). Give each post its own id.`;
      throw rowError(post.table, post.row, cause);
    }
  }
  return [...posts.values()];
}

function readRows(table: Table, roster: Roster, options: TimeOptions): PostRow[] {
  const ids = requiredIds(table, 'post_id');
  const threadIds = optionalIds(table, 'thread_id');
  const parentIds = optionalIds(table, 'parent_id');
  const authorIds = optionalIds(table, 'author_id');
  const roles = optionalRoles(table);
  const times = readTimes(table, 'created_at', options);
  const names = table.column('author_name');
  const titles = table.column('title');
  const texts = table.column('text');
  const isNote = parseColumn(table, 'kind', (cell, row) => {
    if (isEmpty(cell) || toKeyword(cell) === 'post') return false;
    if (toKeyword(cell) === 'goal_note') return true;
    throw rowError(table, row, `kind ${quoted(cell)} should be post or goal_note.`);
  });

  return ids.map((id, row) => {
    const [authorId, role, createdAt] = [authorIds[row]!, roles[row]!, times[row]!];
    const threadId = isNote[row] ? null : threadIds[row]!;
    if (!isNote[row] && !threadId) throw rowError(table, row, 'thread_id is empty.');
    if (isNote[row] && !authorId) throw rowError(table, row, 'a goal note needs an author_id.');
    if (authorId) {
      if (!role) throw rowError(table, row, 'role is empty. It should be student or instructor.');
      enrol(roster, authorId, { name: names[row]!, role, firstAt: createdAt }, table, row);
    }
    const [title, text] = [titles[row]!.normalize(), texts[row]!.normalize()];
    return {
      id,
      threadId,
      parentId: parentIds[row]!,
      authorId,
      createdAt,
      title,
      text,
      table,
      row,
    };
  });
}
