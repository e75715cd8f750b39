import { csvLines, toCsv } from '../../files/csv-out.ts';
import type { CsvRow } from '../../files/csv-out.ts';

type ColumnType = 'string' | 'integer' | 'number' | 'boolean' | 'datetime';
export type TableValue = string | number | boolean | null | undefined;

/** A column is declared once, for both its cells and its entry in the dictionary. */
export type ResearchColumn<Subject> = [
  name: string,
  type: ColumnType,
  meaning: string,
  valueOf: (subject: Subject) => TableValue,
];

export interface ResearchTable {
  file: string;
  text: string;
  dictionary: CsvRow[];
}

/** A table of every student in every discussion has millions, too many to hold as cells. */
const ROWS_AT_ONCE = 1000;

export function tableOf<Subject>(
  file: string,
  subjects: Iterable<Subject>,
  columns: ResearchColumn<Subject>[],
): ResearchTable {
  const header = columns.map(([name]) => name);
  // Spreadsheets need a byte-order mark for accents in names. Some programs take it for a letter.
  const pieces = [Buffer.from((header.includes('name') ? toCsv : csvLines)([header]))];
  const rows: CsvRow[] = [];
  for (const subject of subjects) {
    if (rows.length === ROWS_AT_ONCE) pieces.push(Buffer.from(csvLines(rows.splice(0))));
    rows.push(columns.map(([, type, , valueOf]) => cellOf(valueOf(subject), type)));
  }
  if (rows.length > 0) pieces.push(Buffer.from(csvLines(rows)));
  return {
    file,
    text: Buffer.concat(pieces).toString(),
    dictionary: columns.map(([name, type, meaning]) => [file, name, type, meaning]),
  };
}

function cellOf(value: TableValue, type: ColumnType): CsvRow[number] {
  if (value === null || value === undefined) return null;
  if (type === 'datetime') return new Date(Number(value)).toISOString();
  // As text, an id such as -1 would be guarded as a formula.
  if (typeof value === 'string' && /^-[1-9]\d{0,14}$/.test(value)) return Number(value);
  return typeof value === 'boolean' ? String(value) : value;
}
