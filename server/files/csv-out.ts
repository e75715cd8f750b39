import Papa from 'papaparse';

/** What starts a formula, in ASCII and at full width. */
const FORMULA = /^[=+\-@\t\r\uff1d\uff0b\uff0d\uff20]/;

export type CsvRow = (string | number | null)[];

/** CSV that spreadsheets open as UTF-8 and never run as a formula. The first row is the header. */
export function toCsv(rows: CsvRow[]): string {
  return Papa.BYTE_ORDER_MARK + csvLines(rows);
}

/** More rows, to append to `toCsv`'s. */
export function csvLines(rows: CsvRow[]): string {
  const table = Papa.unparse(rows, {
    escapeFormulae: FORMULA,
    // Some spreadsheets split cells at these too, and the second half could be a formula.
    quotes: (cell: unknown) => typeof cell === 'string' && /[;\t]/.test(cell),
  });
  return `${table}\r\n`;
}

/** A cell of such a file, without the quote mark that kept it from running. */
export function withoutGuard(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}
