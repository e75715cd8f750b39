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
  /** The header first. */
  rows: CsvRow[];
  dictionary: CsvRow[];
}

export function tableOf<Subject>(
  file: string,
  subjects: Subject[],
  columns: ResearchColumn<Subject>[],
): ResearchTable {
  const rows = subjects.map((subject) =>
    columns.map(([, type, , valueOf]) => cellOf(valueOf(subject), type)),
  );
  return {
    file,
    rows: [columns.map(([name]) => name), ...rows],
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
