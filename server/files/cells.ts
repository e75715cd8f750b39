import type { Id, Person } from '../course/record.ts';
import { withoutGuard } from './csv-out.ts';
import { quoted, rowError } from './table.ts';
import type { Row, Table } from './table.ts';

/** How databases, R, pandas and spreadsheets write an empty cell. */
const NO_VALUE = new Set([
  '',
  '-',
  'NULL',
  'null',
  'NA',
  'N/A',
  'n/a',
  '#N/A',
  'NaN',
  'nan',
  'None',
  '\\N',
]);

/** `other` is neither student nor teacher, such as an observer. Their posts make no exchange. */
export type Holder = 'student' | 'ta' | 'teacher' | 'other';

/** In lower case, without spaces or Canvas's ending "Enrollment". */
const HOLDERS = new Map<string, Holder>([
  ['student', 'student'],
  ['learner', 'student'],
  ['instructor', 'teacher'],
  ['teacher', 'teacher'],
  ['editingteacher', 'teacher'],
  ['noneditingteacher', 'teacher'],
  ['staff', 'teacher'],
  ['ta', 'ta'],
  ['teachingassistant', 'ta'],
  ['designer', 'other'],
  ['observer', 'other'],
  ['studentview', 'other'],
]);

export function isEmpty(cell: string): boolean {
  return NO_VALUE.has(cell);
}

/** Parses each distinct value of a column once. Equal cells then share one string in memory. */
export function cellReader<T>(
  table: Table,
  name: string,
  parse: (cell: string, row: Row) => T,
): (row: Row) => T {
  const cellOf = table.cellOf(name);
  const parsed = new Map<string, T>();
  return (row) => {
    const cell = cellOf(row);
    let value = parsed.get(cell);
    if (value === undefined) parsed.set(cell, (value = parse(cell, row)));
    return value;
  };
}

export function idReader(table: Table, name: string): (row: Row) => Id | null {
  if (!table.has(name)) return () => null;
  return cellReader(table, name, (cell, row) => toId(cell, table.nameOf(name), row));
}

/** For a cell that has several, with spaces between. */
export function idsReader(table: Table, name: string): (row: Row) => Id[] {
  return cellReader(table, name, (cell, row) =>
    cell.split(/ +/).flatMap((each) => toId(each, table.nameOf(name), row) ?? []),
  );
}

function toId(cell: string, column: string, row: Row): Id | null {
  // R writes 100000 as 1e+05. Spreadsheets round only ids of 12 digits or more.
  if (/^\dE\+0\d$/i.test(cell)) return String(Number(cell));
  if (/^\d[.,]\d+E\+\d+$/i.test(cell)) {
    const cause = `${column} ${quoted(cell)} was rounded by a spreadsheet. Export it again with that column formatted as text.`;
    throw rowError(row, cause);
  }
  // pandas writes whole numbers as 12.0 in a column that has empty cells.
  return isEmpty(cell) ? null : cell.normalize().replace(/^(\d+)\.0+$/, '$1');
}

export function holderReader(table: Table): (row: Row) => Holder | null {
  return cellReader(table, 'role', (cell, row) => {
    const word = cell.toLowerCase().replace(/[\s_-]|enroll?ment$/g, '');
    const holder = isEmpty(cell) ? null : HOLDERS.get(word);
    if (holder !== undefined) return holder;
    throw rowError(row, `${table.nameOf('role')} ${quoted(cell)} should be student or instructor.`);
  });
}

export function roleReader(table: Table): (row: Row) => Person['role'] | null {
  if (!table.has('role')) return () => null;
  const holderOf = holderReader(table);
  return (row) => {
    const holder = holderOf(row);
    return holder === null || holder === 'student' ? holder : 'staff';
  };
}

export function textReader(table: Table, name: string): (row: Row) => string {
  const cellOf = table.cellOf(name);
  // Only Kith's own download has this column.
  if (table.has('mention_ids')) return (row) => withoutGuard(toText(cellOf(row)));
  return table.has(name) ? (row) => toText(cellOf(row)) : cellOf;
}

/** Prose, with accents and line breaks the same whichever system saved them. */
export function toText(cell: string): string {
  return cell.normalize().replace(/[\r\0]/g, '');
}

/** "View asset", "view-asset" and "view_asset" are one word. */
export function toKeyword(cell: string): string {
  return cell.toLowerCase().replace(/[\s-]+/g, '_');
}
