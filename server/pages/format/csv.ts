import { csvLines, toCsv } from '../../files/csv-out.ts';
import type { CsvRow } from '../../files/csv-out.ts';
import { forEachInTurns } from '../../system/turns.ts';

/** A file with a row for each item, written without holding up other requests. */
export async function csvInTurns<Item>(
  header: string[],
  items: Item[],
  rowOf: (item: Item) => CsvRow,
): Promise<string> {
  const lines = [toCsv([header])];
  await forEachInTurns(items, (item) => lines.push(csvLines([rowOf(item)])));
  return lines.join('');
}
