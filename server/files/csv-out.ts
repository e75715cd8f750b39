import { stringify } from 'csv-stringify/sync';

/** CSV that spreadsheets open as UTF-8 and never run as a formula. The first row is the header. */
export function toCsv(rows: (string | number | null)[][]): string {
  return stringify(rows, {
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
  });
}
