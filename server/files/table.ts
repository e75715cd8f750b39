import Papa from 'papaparse';
import { UserError } from '../system/user-error.ts';
import { findHeader } from './header.ts';
import type { Header, Layout } from './header.ts';
import { readText } from './text.ts';

/** The columns of a CSV file that its layout names, as trimmed text. */
export interface Table {
  path: string;
  layout: Layout;
  rowCount: number;
  /** All empty for an optional column that the file lacks. */
  column(name: string): string[];
  /** "posts.csv, line 12" */
  place(row: number): string;
}

export function rowError(table: Table, row: number, cause: string): UserError {
  return new UserError(`${table.place(row)}: ${cause}`);
}

/** A cell as a message shows it. */
export function quoted(value: string): string {
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
}

/** Reads a CSV file that has one of the layouts. */
export async function readTable(path: string, layouts: Layout[]): Promise<Table> {
  const text = await readText(path);
  const header = findHeader(path, text, layouts);
  const placeAt = (offset: number): string => `${path}, line ${lineAt(text, offset)}`;
  const columns = [...header.indexes].map(([name, index]) => ({
    name,
    index,
    cells: [] as string[],
  }));
  const offsets: number[] = [];
  forEachRow(text, header, placeAt, (row, offset) => {
    offsets.push(offset);
    for (const { index, cells } of columns) cells.push(row[index]?.trim() ?? '');
  });
  return {
    path,
    layout: header.layout,
    rowCount: offsets.length,
    column: (name) =>
      columns.find((column) => column.name === name)?.cells ?? offsets.map(() => ''),
    place: (row) => placeAt(offsets[row] ?? 0),
  };
}

function forEachRow(
  text: string,
  { delimiter, names, end }: Header,
  placeAt: (offset: number) => string,
  visit: (row: string[], offset: number) => void,
): void {
  const isSingleColumn = names.length === 1;
  let next = end;
  Papa.parse<string[]>(text.slice(end), {
    delimiter,
    newline: '\n',
    fastMode: false,
    step: ({ data: row, errors, meta }) => {
      const offset = next;
      next = end + meta.cursor;
      if (errors.length > 0) {
        throw new UserError(
          `${placeAt(offset)}: a quoted cell is not closed properly. A quote inside a cell is written twice ("").`,
        );
      }
      if (isSingleColumn) {
        // One column needs no separator, so spreadsheets leave its commas unquoted.
        if (!row.every(isBlank) || text[offset] === '"') visit([row.join(delimiter)], offset);
      } else if (row.length > names.length && !row.slice(names.length).every(isBlank)) {
        throw new UserError(
          `${placeAt(offset)}: the row has ${row.length} cells and the header has ${names.length}. Put quotes around a cell that contains ${quoted(delimiter)}.`,
        );
      } else if (!row.every(isBlank) && !repeatsHeader(row, names)) visit(row, offset);
    },
  });
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

/** Files that were joined end to end have a header each. */
function repeatsHeader(row: string[], names: string[]): boolean {
  return names.every((name, index) => row[index]?.trim() === name);
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
