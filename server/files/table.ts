import Papa from 'papaparse';
import { UserError } from '../system/user-error.ts';
import { findHeader } from './header.ts';
import type { Header, Layout } from './header.ts';
import { readText } from './text.ts';

/** Ten times the events of a busy SuiteC course. They take about 2 GB to analyse. */
const MAX_LINES = 7_000_000;

interface Source {
  path: string;
  text: string;
}

export interface Row {
  cells: string[];
  source: Source;
  /** Where in the source's text the row starts. */
  offset: number;
}

/** A CSV file. Its rows are parsed as they are visited, since keeping them all costs the most. */
export interface Table {
  layout: Layout;
  forEach(visit: (row: Row) => void): void;
  /** Reads one of the layout's columns from a row, trimmed. Empty if the file lacks the column. */
  cellOf(name: string): (row: Row) => string;
  column(name: string): string[];
}

/** Reads a CSV file that has one of the layouts. */
export async function readTable(path: string, layouts: Layout[]): Promise<Table> {
  const text = await readText(path);
  if (lineAt(text, text.length - 1) > MAX_LINES) {
    throw new UserError(
      `${path} has over ${MAX_LINES / 1e6} million lines, the most that Kith reads from a file.`,
    );
  }
  const header = findHeader(path, text, layouts);
  const table: Table = {
    layout: header.layout,
    forEach(visit) {
      forEachRow({ path, text }, header, visit);
    },
    cellOf(name) {
      const index = header.indexes.get(name);
      return index === undefined ? () => '' : ({ cells }) => cells[index]?.trim() ?? '';
    },
    column(name) {
      const cellOf = table.cellOf(name);
      const cells: string[] = [];
      table.forEach((row) => cells.push(cellOf(row)));
      return cells;
    },
  };
  return table;
}

/** "posts.csv, line 12" */
export function placeOf({ source: { path, text }, offset }: Row): string {
  return `${path}, line ${lineAt(text, offset)}`;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function rowError(row: Row, cause: string): UserError {
  return new UserError(`${placeOf(row)}: ${cause}`);
}

/** A cell as a message shows it. */
export function quoted(value: string): string {
  const shown = JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  return shown.replace(/\p{Cc}/gu, ' ');
}

function forEachRow(
  source: Source,
  { delimiter, names, end }: Header,
  visit: (row: Row) => void,
): void {
  let next = end;
  Papa.parse<string[]>(source.text.slice(end), {
    delimiter,
    newline: '\n',
    fastMode: false,
    step: ({ data: cells, errors, meta }) => {
      const row = { cells, source, offset: next };
      next = end + meta.cursor;
      if (errors.length > 0) {
        throw rowError(
          row,
          'a quoted cell is not closed properly. A quote inside a cell is written twice ("").',
        );
      }
      if (names.length === 1) {
        // One column needs no separator, so spreadsheets leave its commas unquoted.
        const isKept = !cells.every(isBlank) || source.text[row.offset] === '"';
        if (isKept) visit({ ...row, cells: [cells.join(delimiter)] });
      } else if (cells.length > names.length && !cells.slice(names.length).every(isBlank)) {
        const cause = `the row has ${cells.length} cells and the header has ${names.length}. Put quotes around a cell that contains ${quoted(delimiter)}.`;
        throw rowError(row, cause);
      } else if (!cells.every(isBlank) && !repeatsHeader(cells, names)) visit(row);
    },
  });
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

/** Files that were joined end to end have a header each. */
function repeatsHeader(cells: string[], names: string[]): boolean {
  return names.every((name, index) => cells[index]?.trim() === name);
}
