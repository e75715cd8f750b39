import { LRUCache } from 'lru-cache';
import type { Snapshot, StudentResult } from '../../analysis/score.ts';
import type { Survey } from '../../analysis/survey.ts';
import type { CanvasReading } from '../../canvas/read-course.ts';
import { courseAt } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { emptyRecord } from '../../course/record.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { readBlob, readGeneration, readPublished } from '../../store/generations.ts';

/** Measured in stored bytes before compression. In memory they take about three times as much. */
const CACHE_BYTES = 200 * 2 ** 20;

export interface LoadedCourse {
  /** With the settings that the snapshot was made under, and no notes or opt-outs. */
  course: Course;
  snapshot: Snapshot;
  results: Map<Id, StudentResult>;
  survey: Survey;
}

export interface SnapshotBlob {
  snapshot: Snapshot;
  settings: CourseSettings;
}

interface Entry {
  snapshotId: string;
  loading: Promise<LoadedCourse>;
}

// A generation never changes, so an entry is right for as long as the course names its snapshot.
const cache = new LRUCache<string, Entry>({
  maxSize: CACHE_BYTES,
  ttl: 3_600_000,
  ttlAutopurge: true,
});

/** The course as last published, or null before its first analysis. */
export function loadCourse(stored: StoredCourse): Promise<LoadedCourse | null> {
  return readGeneration(stored, async ({ blobs: { reading, snapshot, survey } }) => {
    if (!snapshot || !survey) return null;
    const cached = cache.get(stored.key);
    if (cached?.snapshotId === snapshot) return cached.loading;

    const entry: Entry = {
      snapshotId: snapshot,
      loading: read(reading, snapshot, survey).then(
        ({ loaded, size }) => {
          // A fresh object, since the cache keeps the size that it first saw for a value.
          if (cache.peek(stored.key) === entry)
            cache.set(stored.key, { ...entry }, { size: Math.min(size, CACHE_BYTES) });
          return loaded;
        },
        (error: unknown) => {
          if (cache.peek(stored.key) === entry) cache.delete(stored.key);
          throw error;
        },
      ),
    };
    cache.set(stored.key, entry, { size: 1 });
    return entry.loading;
  });
}

/** The published facts alone, read afresh. */
export function loadReading(stored: StoredCourse): Promise<CanvasReading | null> {
  return readPublished(stored, 'reading');
}

async function read(
  readingId: string,
  snapshotId: string,
  surveyId: string,
): Promise<{ loaded: LoadedCourse; size: number }> {
  const [reading, scored, survey] = await Promise.all([
    readBlob<CanvasReading>(readingId),
    readBlob<SnapshotBlob>(snapshotId),
    readBlob<Survey>(surveyId),
  ]);
  const { snapshot, settings } = scored.value;
  const loaded = {
    course: courseAt({ ...emptyRecord(), ...reading.value.facts, settings }, snapshot.asOf),
    snapshot,
    results: new Map(snapshot.students.map((student) => [student.id, student])),
    survey: survey.value,
  };
  return { loaded, size: reading.size + scored.size + survey.size };
}
