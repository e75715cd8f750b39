import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { constants, gunzip, gzip } from 'node:zlib';
import { Courses, findCourse } from './courses.ts';
import type { Generation, StoredCourse } from './courses.ts';
import { courseCollection } from './owned.ts';
import { requestWork, setGeneration } from './work.ts';

/** Far below MongoDB's 16 MB limit, however large the course. */
const PART_BYTES = 1 << 20;

interface Part {
  courseKey: string;
  blobId: string;
  epoch: number;
  index: number;
  count: number;
  bytes: Buffer;
}

export const PARTS_COLLECTION = 'parts';

const Parts = courseCollection<Part>(
  PARTS_COLLECTION,
  { blobId: String, epoch: Number, index: Number, count: Number, bytes: Buffer },
  [[{ blobId: 1, index: 1 }, { unique: true }]],
);

/** A newer generation replaced it during the read, or a back-up was made as it was published. */
class MissingBlob extends Error {}

/** Stores a value in compressed parts. Nothing reads it until a generation names it. */
export async function writeBlob({ key, work }: StoredCourse, value: unknown): Promise<string> {
  const packed = await promisify(gzip)(serialize(value), { level: constants.Z_BEST_SPEED });
  const blobId = randomUUID();
  const count = Math.ceil(packed.length / PART_BYTES);
  for (let index = 0; index < count; index++) {
    const bytes = packed.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
    await Parts.create({ courseKey: key, blobId, epoch: work.epoch, index, count, bytes });
  }
  return blobId;
}

export async function readBlob<T>(blobId: string): Promise<{ value: T; size: number }> {
  const parts = await Parts.find({ blobId }).sort({ index: 1 });
  if (parts.length !== parts[0]?.count) throw new MissingBlob(`Blob ${blobId} is gone.`);
  const bytes = await promisify(gunzip)(Buffer.concat(parts.map((part) => part.bytes)), {
    chunkSize: PART_BYTES,
  });
  return { value: deserialize(bytes) as T, size: bytes.length };
}

/** Reads from the course's generation, starting over if a newer one replaces it meanwhile. */
export async function readGeneration<T>(
  { key, generation }: Pick<StoredCourse, 'key' | 'generation'>,
  read: (generation: Generation) => Promise<T>,
): Promise<T | null> {
  if (!generation) return null;
  try {
    return await read(generation);
  } catch (error) {
    if (!(error instanceof MissingBlob)) throw error;
    // If the course still names it, it is lost for good, and Canvas is read again.
    const lost = await Courses.updateOne(
      { key, 'generation.blobs': generation.blobs },
      { generation: null },
    );
    if (lost.matchedCount > 0) await requestWork(key, 'full');
    return readGeneration({ key, generation: (await findCourse(key))?.generation ?? null }, read);
  }
}

/** One blob of the course's generation, or null if it has none. */
export function readPublished<T>(
  stored: StoredCourse,
  name: keyof Generation['blobs'],
): Promise<T | null> {
  return readGeneration(stored, async ({ blobs: { [name]: blobId } }) =>
    blobId ? (await readBlob<T>(blobId)).value : null,
  );
}

/** Compare-and-set: false, with nothing changed, if the job no longer holds the course. */
export async function publishGeneration(
  held: StoredCourse,
  generation: Generation,
): Promise<boolean> {
  const { key: courseKey, work } = held;
  const published = await setGeneration(held, generation);
  // Older text goes at once. A later job's parts have a later epoch, and stay.
  await Parts.deleteMany(
    published
      ? {
          courseKey,
          epoch: { $lte: work.epoch },
          blobId: { $nin: Object.values(generation.blobs) },
        }
      : { courseKey, epoch: work.epoch },
  );
  return published;
}
