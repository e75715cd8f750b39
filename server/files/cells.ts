import type { Id, Person } from '../course/record.ts';
import { quoted, rowError } from './table.ts';
import type { Table } from './table.ts';

/** How databases, R, pandas and spreadsheets write an empty cell. */
const NO_VALUE = /^(|null|na|#?n\/a|nan|none|\\n|-)$/i;

const ROLES = new Map<string, Person['role']>([
  ['student', 'student'],
  ['learner', 'student'],
  ['instructor', 'staff'],
  ['teacher', 'staff'],
  ['ta', 'staff'],
  ['staff', 'staff'],
]);

export function isEmpty(cell: string): boolean {
  return NO_VALUE.test(cell);
}

/** Parses each distinct value of a column once. Equal cells then share one string in memory. */
export function parseColumn<T>(
  table: Table,
  name: string,
  parse: (cell: string, row: number) => T,
): T[] {
  const parsed = new Map<string, T>();
  return table.column(name).map((cell, row) => {
    let value = parsed.get(cell);
    if (value === undefined) parsed.set(cell, (value = parse(cell, row)));
    return value;
  });
}

export function optionalIds(table: Table, name: string): (Id | null)[] {
  return parseColumn(table, name, (cell, row) => {
    if (/^\d[.,]\d+E\+\d+$/i.test(cell)) {
      const cause = `${name} ${quoted(cell)} was rounded by a spreadsheet. Export it again with that column formatted as text.`;
      throw rowError(table, row, cause);
    }
    // pandas writes whole numbers as 12.0 in a column that has empty cells.
    return isEmpty(cell) ? null : cell.normalize().replace(/^(\d+)\.0+$/, '$1');
  });
}

export function requiredIds(table: Table, name: string): Id[] {
  return optionalIds(table, name).map((id, row) => {
    if (id === null) throw rowError(table, row, `${name} is empty.`);
    return id;
  });
}

export function optionalRoles(table: Table): (Person['role'] | null)[] {
  return parseColumn(table, 'role', (cell, row) => {
    const role = isEmpty(cell) ? null : ROLES.get(cell.toLowerCase());
    if (role !== undefined) return role;
    throw rowError(table, row, `role ${quoted(cell)} should be student or instructor.`);
  });
}

/** "View asset", "view-asset" and "view_asset" are one word. */
export function toKeyword(cell: string): string {
  return cell.toLowerCase().replace(/[\s-]+/g, '_');
}
