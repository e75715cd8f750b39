import { chunksOf } from '../../course/chunks.ts';
import { findCourse } from '../courses.ts';
import type { Generation, StoredCourse } from '../courses.ts';
import { setGeneration } from '../work.ts';
import { digestOf, everyRebuildable } from './collection.ts';
import type { RowSet, Stamp } from './collection.ts';
import { deleteContents, findContents, saveContents } from './contents.ts';
import type { Contents } from './contents.ts';
// A publication deletes from every rebuildable collection, so each must have been declared.
import './discussions.ts';
import './models.ts';
import './reading.ts';
import './results.ts';
import './survey.ts';
import './workloads.ts';

const ROWS_AT_ONCE = 250;

type StoredStamps = Map<string, Omit<Stamp, 'courseKey'>[]>;

/**
 * A course's next generation. It starts as the published one and gains a document for each row that
 * differs. Nothing reads those until `publish` moves the course's pointer.
 */
export class Publication {
  readonly #held: StoredCourse;
  readonly #contents: Contents;
  /** Every document that the course has, published or left by an interrupted job. */
  readonly #stamps: StoredStamps;

  private constructor(held: StoredCourse, contents: Contents, stamps: StoredStamps) {
    this.#held = held;
    this.#contents = contents;
    this.#stamps = stamps;
  }

  static async begin(held: StoredCourse): Promise<Publication> {
    const contents = held.generation && (await findContents(held.key, held.generation.epoch));
    return new Publication(held, contents ?? (new Map() as Contents), await stampsOf(held.key));
  }

  /** False when a restore brought back only some of the published documents. */
  get isWhole(): boolean {
    return (
      this.#contents.size > 0 &&
      [...this.#contents].every(([name, epochs]) => this.#digests(name).size === epochs.size)
    );
  }

  /** Makes these the only rows of their collections. True if anything differed. */
  async replace(rowSets: RowSet[]): Promise<boolean> {
    let differed = false;
    for (const rowSet of rowSets) differed = (await this.#replace(rowSet)) || differed;
    return differed;
  }

  /** Changes these rows, and keeps the others. */
  async update(rowSet: RowSet): Promise<void> {
    const { name } = rowSet.collection;
    const before = this.#contents.get(name) ?? [];
    await this.#replace(rowSet);
    this.#contents.set(name, new Map([...before, ...(this.#contents.get(name) ?? [])]));
  }

  /** Makes these the only rows of all. */
  async replaceAll(rowSets: RowSet[]): Promise<void> {
    await this.replace(rowSets);
    const keptNames = new Set(rowSets.map(({ collection }) => collection.name));
    for (const name of this.#contents.keys()) if (!keptNames.has(name)) this.#contents.delete(name);
  }

  /** Compare-and-set: false, with nothing changed for readers, if the job has lost the course. */
  async publish(outline: Omit<Generation, 'epoch'>): Promise<Generation | null> {
    const { key, work } = this.#held;
    const generation = { ...outline, epoch: work.epoch };
    await saveContents(key, work.epoch, this.#contents);
    if (!(await setGeneration(this.#held, generation))) return null;
    await deleteOthers(this.#held, generation, this.#contents, this.#stamps);
    return generation;
  }

  #digests(name: string): Map<string, string> {
    const epochs = this.#contents.get(name);
    const published = this.#stamps.get(name)?.filter((row) => epochs?.get(row.key) === row.epoch);
    return new Map(published?.map(({ key, digest }) => [key, digest]));
  }

  async #replace({ collection: { name, model }, rows }: RowSet): Promise<boolean> {
    const { key: courseKey, work } = this.#held;
    const [digests, before] = [this.#digests(name), this.#contents.get(name)];
    const epochs = new Map<string, number>();
    const fresh = rows.flatMap(({ key, make, digest = digestOf(make()) }) => {
      const kept = digests.get(key) === digest ? before?.get(key) : undefined;
      epochs.set(key, kept ?? work.epoch);
      return kept === undefined ? { courseKey, key, epoch: work.epoch, digest, ...make() } : [];
    });
    for (const some of chunksOf(fresh, ROWS_AT_ONCE)) {
      await model.collection.insertMany(some, { ignoreUndefined: true });
    }
    this.#contents.set(name, epochs);
    return fresh.length > 0 || epochs.size !== (before?.size ?? 0);
  }
}

/** Deletes what a job wrote that will now never be published. */
export async function discardUnpublished(ended: StoredCourse): Promise<void> {
  const generation = (await findCourse(ended.key))?.generation ?? null;
  const contents = generation
    ? await findContents(ended.key, generation.epoch)
    : (new Map() as Contents);
  // With no contents, a later job has just published, and deletes these itself.
  if (contents) await deleteOthers(ended, generation, contents, await stampsOf(ended.key));
}

async function stampsOf(courseKey: string): Promise<StoredStamps> {
  const stamps = everyRebuildable().map(async ({ name, model }) => {
    const fields = { _id: 0, key: 1, epoch: 1, digest: 1 };
    return [name, await model.find({ courseKey }, fields).lean()] as const;
  });
  return new Map(await Promise.all(stamps));
}

/** Older text goes at once. A later job's documents have a later epoch, and stay. */
async function deleteOthers(
  { key: courseKey, work }: StoredCourse,
  generation: Generation | null,
  contents: Contents,
  stamps: StoredStamps,
): Promise<void> {
  for (const { name, model } of everyRebuildable()) {
    const epochs = contents.get(name);
    const others = (stamps.get(name) ?? []).filter(
      ({ key, epoch }) => epoch <= work.epoch && epochs?.get(key) !== epoch,
    );
    for (const epoch of new Set(others.map((other) => other.epoch))) {
      const keys = others.flatMap((other) => (other.epoch === epoch ? other.key : []));
      await model.deleteMany({ courseKey, epoch, key: { $in: keys } });
    }
  }
  await deleteContents(courseKey, { upTo: work.epoch, except: generation?.epoch ?? 0 });
}
