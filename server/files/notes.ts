import { toText } from './cells.ts';
import { readTable } from './table.ts';

/** The `text` column of a CSV file, in row order. */
export async function readNotes(path: string): Promise<string[]> {
  const table = await readTable(path, [{ kind: 'notes', required: ['text'], optional: [] }]);
  return table.column('text').map(toText);
}
