import Papa from 'papaparse';
import { UserError } from '../system/user-error.ts';
import { findHeader } from './header.ts';
import type { Header } from './header.ts';
import type { Layout } from './layouts.ts';
import { limitOf, overLimit, refuseOversized } from './limits.ts';
import { readText } from './text.ts';
import type { TextOptions } from './text.ts';

const FENCE = /^ {0,3}(```|~~~)/m;
const ESCAPES: Record<string, string> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '',
  f: ' ',
  v: ' ',
  '\\': '\\',
};

interface Source {
  path: string;
  text: string;
}

export interface Place {
  source: Source;
  /** Where in the source's text the row starts. */
  offset: number;
}

export interface Row extends Place {
  cells: string[];
}

/** A CSV file. Its rows are parsed as they are visited, since keeping them all costs the most. */
export interface Table {
  path: string;
  layout: Layout;
  has(name: string): boolean;
  /** The file's own name for one of the layout's columns. */
  nameOf(name: string): string;
  refuseEmpty(row: Row, name: string): never;
  forEach(visit: (row: Row) => void): void;
  /** Reads one of the layout's columns from a row, trimmed. Empty if the file lacks the column. */
  cellOf(name: string): (row: Row) => string;
  column(name: string): string[];
}

/** Reads a CSV file that has one of the layouts. */
export async function readTable(
  path: string,
  layouts: Layout[],
  options: TextOptions = {},
): Promise<Table> {
  await refuseOversized(path, layouts, options);
  const whole = await readText(path, options);
  const header = findHeader(path, whole, layouts);
  const { layout, names, places, delimiter } = header;
  if (whole.length > limitOf(layout).megabytes * 1e6) throw overLimit(path, layout, 'megabytes');
  const text = withinFence(whole, header);
  // Canvas Data's TSV, like PostgreSQL's, has backslashes in place of quotes, and \N for no value.
  const isEscaped = delimiter === '\t' && names.includes('key.id') && text.includes('\t\\N');
  const table: Table = {
    path,
    layout,
    has: (name) => places.has(name),
    nameOf: (name) => names[places.get(name)?.[0] ?? -1] ?? name,
    refuseEmpty(row, name) {
      throw rowError(row, `${table.nameOf(name)} is empty.`);
    },
    forEach(visit) {
      forEachRow({ path, text }, header, isEscaped, visit);
    },
    cellOf(name) {
      const index = places.get(name)?.[0];
      if (index === undefined) return () => '';
      return isEscaped
        ? ({ cells }) => unescaped(cells[index]?.trim() ?? '')
        : ({ cells }) => cells[index]?.trim() ?? '';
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

/** A table that was copied from Markdown ends at its closing fence. */
function withinFence(text: string, { end }: Header): string {
  const fence = FENCE.exec(text.slice(0, end))?.[1];
  const closing = fence ? text.lastIndexOf(`\n${fence}`) : -1;
  return closing >= end - 1 ? text.slice(0, closing + 1) : text;
}

function unescaped(cell: string): string {
  if (cell === '\\N') return '';
  return cell.replace(/\\(.)/g, (escape, letter: string) => ESCAPES[letter] ?? escape);
}

/** "posts.csv, line 12" */
export function placeOf({ source: { path, text }, offset }: Place): string {
  return `${path}, line ${lineAt(text, offset)}`;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function rowError(row: Place, cause: string): UserError {
  return new UserError(`${placeOf(row)}: ${cause}`);
}

/** A cell as a message shows it. */
export function quoted(value: string): string {
  const shown = JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  return shown.replace(/\p{Cc}/gu, ' ');
}

function forEachRow(
  source: Source,
  { layout, delimiter, names, end }: Header,
  isEscaped: boolean,
  visit: (row: Row) => void,
): void {
  let next = end;
  let allowed = limitOf(layout).rows;
  const count = (row: Row): void => {
    if (allowed-- === 0) throw overLimit(source.path, layout, 'rows');
    visit(row);
  };
  Papa.parse<string[]>(source.text.slice(end), {
    delimiter,
    newline: '\n',
    fastMode: isEscaped,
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
        if (isKept) count({ ...row, cells: [cells.join(delimiter)] });
      } else if (cells.length > names.length && !cells.slice(names.length).every(isBlank)) {
        const cause = `the row has ${cells.length} cells and the header has ${names.length}. Put quotes around a cell that contains ${quoted(delimiter)}.`;
        throw rowError(row, cause);
      } else if (!cells.every(isBlank) && !repeatsHeader(cells, names)) count(row);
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
