import { LRUCache } from 'lru-cache';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { findCourse } from '../../store/courses.ts';
import type { Generation, StoredCourse } from '../../store/courses.ts';
import { GenerationReader, MissingDocument } from '../../store/rebuildable/reader.ts';
import { requestRebuild } from '../../store/work.ts';

/** A process keeps what it has read of courses with this many students in all: about 200 MB at most. */
const STUDENTS_KEPT = 8000;

/** All that it takes to read a course's results. */
export type GenerationSource = Pick<StoredCourse, 'key' | 'generation'>;

/** A generation with results. */
export interface Published {
  source: GenerationSource;
  reader: GenerationReader;
  asOf: Time;
}

const opened = new LRUCache<string, { epoch: number; opening: Promise<Published> }>({
  maxSize: STUDENTS_KEPT,
  ttl: HOUR,
  ttlAutopurge: true,
  // Or `loadAhead` would keep a course that nobody opens for as long as it syncs.
  noUpdateTTL: true,
});

/** Gives the same object for as long as the generation stands, so that `memo` can be used on it. */
function open(key: string, generation: Generation, asOf: Time): Promise<Published> {
  const { epoch, students } = generation;
  const known = opened.get(key);
  if (known?.epoch === epoch) return known.opening;
  const opening = (async () => {
    const earlier = await known?.opening.catch(() => null);
    return {
      source: { key, generation },
      reader: await GenerationReader.open(key, generation, earlier?.reader),
      asOf,
    };
  })();
  if (!known || known.epoch < epoch) {
    opened.set(key, { epoch, opening }, { size: Math.min(students + 1, STUDENTS_KEPT) });
    opening.catch(() => opened.peek(key)?.opening === opening && opened.delete(key));
  }
  return opening;
}

/** Whether this process keeps an earlier generation of the course. */
export function isBehind({ key, generation }: GenerationSource): boolean {
  return (opened.peek(key)?.epoch ?? Infinity) < (generation?.epoch ?? 0);
}

/** Reads the course's results, through the rows that this process keeps. Null while it has none. */
export async function readPublished<Result>(
  source: GenerationSource,
  read: (published: Published) => Promise<Result | null>,
): Promise<Result | null> {
  // A request that a publication has overtaken would open its own copy of the old generation.
  const isOvertaken =
    (opened.peek(source.key)?.epoch ?? 0) > (source.generation?.epoch ?? Infinity);
  return readLatest(
    (isOvertaken && (await findCourse(source.key))) || source,
    async (generation) =>
      generation.scoredAt === null
        ? null
        : read(await open(source.key, generation, generation.scoredAt)),
    requestRebuild,
  );
}

/** Reads afresh, also from a generation without results. A job mends what it finds missing itself. */
export function readWhole<Result>(
  source: GenerationSource,
  read: (reader: GenerationReader, asOf: Time | null) => Promise<Result | null>,
): Promise<Result | null> {
  return readLatest(source, async (generation) =>
    read(await GenerationReader.open(source.key, generation), generation.scoredAt),
  );
}

/** Starts over if a newer generation replaces it. Null if a restore left out some of it. */
async function readLatest<Result>(
  { key, generation }: GenerationSource,
  read: (generation: Generation) => Promise<Result | null>,
  onIncomplete?: (key: string, epoch: number) => Promise<void>,
): Promise<Result | null> {
  if (!generation) return null;
  try {
    return await read(generation);
  } catch (error) {
    if (!(error instanceof MissingDocument)) throw error;
    const current = await findCourse(key);
    if (current && current.generation?.epoch !== generation.epoch)
      return readLatest(current, read, onIncomplete);
    await onIncomplete?.(key, generation.epoch);
    return null;
  }
}
