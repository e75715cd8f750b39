import { group, groups } from 'd3-array';
import { listOf, number, record, text, texts } from '../fields.ts';
import { courseCollection, REBUILDABLE } from '../owned.ts';

/** The documents of one generation: for each collection, the epoch of each key's document. */
export type Contents = Map<string, Map<string, number>>;

interface ContentsRow {
  courseKey: string;
  epoch: number;
  documents: { name: string; epoch: number; keys: string[] }[];
}

const ContentsRows = courseCollection<ContentsRow>(
  `${REBUILDABLE}contents`,
  { epoch: number, documents: listOf(record({ name: text, epoch: number, keys: texts })) },
  [[{ courseKey: 1, epoch: 1 }, { unique: true }]],
);

export async function findContents(courseKey: string, epoch: number): Promise<Contents | null> {
  const found = await ContentsRows.findOne({ courseKey, epoch }).lean();
  if (!found) return null;
  const contents: Contents = new Map();
  for (const [collection, lists] of group(found.documents, (list) => list.name)) {
    const epochs = new Map<string, number>();
    for (const list of lists) for (const key of list.keys) epochs.set(key, list.epoch);
    contents.set(collection, epochs);
  }
  return contents;
}

export async function saveContents(
  courseKey: string,
  epoch: number,
  contents: Contents,
): Promise<void> {
  const documents = [...contents].flatMap(([collection, epochs]) =>
    groups(epochs, ([, written]) => written).map(([written, entries]) => ({
      name: collection,
      epoch: written,
      keys: entries.map(([key]) => key),
    })),
  );
  await ContentsRows.insertMany([{ courseKey, epoch, documents }], { lean: true });
}

export async function deleteContents(
  courseKey: string,
  { upTo, except }: { upTo: number; except: number },
): Promise<void> {
  await ContentsRows.deleteMany({ courseKey, epoch: { $lte: upTo, $ne: except } });
}
