import type { Id, Person } from '../course/record.ts';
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

const ROLES = new Map<string, Person['role']>([
  ['student', 'student'],
  ['learner', 'student'],
  ['instructor', 'staff'],
  ['teacher', 'staff'],
  ['ta', 'staff'],
  ['staff', 'staff'],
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
  return cellReader(table, name, (cell, row) => {
    if (/^\d[.,]\d+E\+\d+$/i.test(cell)) {
      const cause = `${name} ${quoted(cell)} was rounded by a spreadsheet. Export it again with that column formatted as text.`;
      throw rowError(row, cause);
    }
    // pandas writes whole numbers as 12.0 in a column that has empty cells.
    return isEmpty(cell) ? null : cell.normalize().replace(/^(\d+)\.0+$/, '$1');
  });
}

export function roleReader(table: Table): (row: Row) => Person['role'] | null {
  return cellReader(table, 'role', (cell, row) => {
    const role = isEmpty(cell) ? null : ROLES.get(cell.toLowerCase());
    if (role !== undefined) return role;
    throw rowError(row, `role ${quoted(cell)} should be student or instructor.`);
  });
}

export function refuseEmpty(row: Row, name: string): never {
  throw rowError(row, `${name} is empty.`);
}

/** Prose, with accents and line breaks the same whichever system saved them. */
export function toText(cell: string): string {
  return cell.normalize().replace(/[\r\0]/g, '');
}

/** "View asset", "view-asset" and "view_asset" are one word. */
export function toKeyword(cell: string): string {
  return cell.toLowerCase().replace(/[\s-]+/g, '_');
}
