import { toText } from './cells.ts';
import { NOTES_LAYOUTS } from './layouts.ts';
import { markupOf, readMarkup } from './markup.ts';
import { readTable } from './table.ts';
import type { TextOptions } from './text.ts';

/** The `text` column of a CSV file, in row order. */
export async function readNotes(path: string, options: TextOptions = {}): Promise<string[]> {
  const table = await readTable(path, NOTES_LAYOUTS, options);
  const notes = table
    .column('text')
    .map((cell) => ({ text: toText(cell), markup: markupOf(cell), mentionIds: [] }));
  await readMarkup(notes);
  return notes.map(({ text }) => text);
}
