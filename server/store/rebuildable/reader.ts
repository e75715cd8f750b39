import { memo } from '../../course/memo.ts';
import { compareIds } from '../../course/people.ts';
import { batched } from '../batched.ts';
import type { Generation } from '../courses.ts';
import { findTogether } from '../together.ts';
import { ONLY } from './collection.ts';
import type { Rebuildable, Stamp } from './collection.ts';
import { findContents } from './contents.ts';
import type { Contents } from './contents.ts';

/** Each batch is parsed in one go, so this bounds how long a load holds the event loop. */
const BATCH = 500;
/** More rows than this would hold up the queries that they shared a round trip with. */
const FEW = 20;

/** A newer generation replaced it during the read, or a back-up was made as it was published. */
export class MissingDocument extends Error {}

/** Reads one generation. Documents never change, so it keeps the rows that it has read. */
export class GenerationReader {
  readonly #courseKey: string;
  readonly #contents: Contents;
  readonly #rows = new Map<string, Map<string, unknown>>();

  readonly #loaderOf = memo((collection: Rebuildable<never>) =>
    batched(async (name, keys: string[]) => {
      const kept = this.#keptOf(name);
      const lacking = keys.filter((key) => !kept.has(key));
      for (const [key, row] of await this.fields(collection, lacking, collection.fieldNames))
        kept.set(key, row);
    }),
  );

  private constructor(courseKey: string, contents: Contents) {
    this.#courseKey = courseKey;
    this.#contents = contents;
  }

  /** Takes over from `earlier` the rows that both generations have. */
  static async open(
    courseKey: string,
    { epoch }: Generation,
    earlier: GenerationReader | null = null,
  ): Promise<GenerationReader> {
    const contents = await findContents(courseKey, epoch);
    if (!contents) throw new MissingDocument('contents');
    const reader = new GenerationReader(courseKey, contents);
    if (earlier) reader.#inherit(earlier);
    return reader;
  }

  keys<Row>({ name }: Rebuildable<Row>): string[] {
    return [...(this.#contents.get(name)?.keys() ?? [])];
  }

  /** By key: the rows with these keys, less those that it does not have, or all of them in order. */
  async rows<Row>(
    collection: Rebuildable<Row>,
    keys: Iterable<string> | null = null,
  ): Promise<Map<string, Row>> {
    const wanted = this.#keysIn(collection.name, keys);
    const kept = this.#keptOf(collection.name) as Map<string, Row>;
    const lacking = wanted.filter((key) => !kept.has(key));
    if (lacking.length > 0) await this.#loaderOf(collection)(collection.name, lacking);
    return new Map(wanted.map((key) => [key, kept.get(key) as Row]));
  }

  async all<Row>(collection: Rebuildable<Row>): Promise<Row[]> {
    return [...(await this.rows(collection)).values()];
  }

  async only<Row>(collection: Rebuildable<Row>): Promise<Row | null> {
    return (await this.rows(collection)).get(ONLY) ?? null;
  }

  /** As `rows`, but only some fields of each, and read afresh. */
  fields<Row, Name extends keyof Row & string>(
    collection: Rebuildable<Row>,
    keys: Iterable<string> | null,
    fieldNames: readonly Name[],
  ): Promise<Map<string, Pick<Row, Name>>> {
    return this.converted(collection, keys, fieldNames, (row) => row);
  }

  /** As `fields`, with each row converted as it arrives, so that the rows are never all in memory. */
  async converted<Row, Name extends keyof Row & string, Value>(
    { name, model }: Rebuildable<Row>,
    keys: Iterable<string> | null,
    fieldNames: readonly Name[],
    convert: (row: Pick<Row, Name>) => Value,
  ): Promise<Map<string, Value>> {
    const wanted = this.#keysIn(name, keys);
    const epochs = this.#contents.get(name);
    if (!epochs || wanted.length === 0) return new Map();
    const filter = {
      courseKey: this.#courseKey,
      ...(wanted.length < epochs.size && { key: { $in: wanted } }),
    };
    const names = ['key', 'epoch', ...fieldNames];
    const projection = { ...Object.fromEntries(names.map((each) => [each, 1])), _id: 0 };
    const documents =
      wanted.length <= FEW
        ? await findTogether<Stamp>(model, filter, names)
        : model.collection.find<Stamp>(filter, { projection, batchSize: BATCH });
    const found = new Map<string, Value>();
    for await (const { key, epoch, ...row } of documents) {
      if (epochs.get(key) === epoch) found.set(key, convert(row as unknown as Pick<Row, Name>));
    }
    if (found.size < wanted.length) throw new MissingDocument(name);
    return new Map(wanted.map((key) => [key, found.get(key) as Value]));
  }

  /** The keys of the rows that match any of the filters, each on a look-up field. */
  async search<Row>({ model }: Rebuildable<Row>, filters: object[]): Promise<string[]> {
    if (filters.length === 0) return [];
    const $or = filters.map((filter) => ({ courseKey: this.#courseKey, ...filter }));
    return (await model.collection.distinct('key', { $or })) as string[];
  }

  #keptOf(name: string): Map<string, unknown> {
    const kept = this.#rows.get(name) ?? new Map<string, unknown>();
    this.#rows.set(name, kept);
    return kept;
  }

  #keysIn(name: string, keys: Iterable<string> | null): string[] {
    const epochs = this.#contents.get(name) ?? new Map<string, number>();
    return keys
      ? [...new Set(keys)].filter((key) => epochs.has(key))
      : [...epochs.keys()].sort(compareIds);
  }

  #inherit(earlier: GenerationReader): void {
    for (const [name, rows] of earlier.#rows) {
      const [then, now] = [earlier.#contents.get(name), this.#contents.get(name)];
      this.#rows.set(name, new Map([...rows].filter(([key]) => then?.get(key) === now?.get(key))));
    }
  }
}
