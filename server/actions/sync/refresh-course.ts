import { CanvasError, isCanvasError } from '../../canvas/errors.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { markConnectionDead } from '../../store/courses.ts';
import type { Generation, StoredCourse } from '../../store/courses.ts';
import { findObserved, saveObserved } from '../../store/observed/attendance.ts';
import { factRows } from '../../store/rebuildable/facts.ts';
import { Publication } from '../../store/rebuildable/publication.ts';
import { memoryRows } from '../../store/rebuildable/reading.ts';
import { Summaries } from '../../store/rebuildable/results.ts';
import { deleteReports } from '../../store/study-reports.ts';
import { hasEdits, isHeld, reportProgress, requestRebuild } from '../../store/work.ts';
import { readWhole } from '../published/generation.ts';
import { isSyncing } from '../records/lifetime.ts';
import { followNotes } from './follow-notes.ts';
import { recordFlags } from './record-flags.ts';
import { scoreCourse } from './score-course.ts';
import { syncCourse } from './sync-course.ts';
import type { CourseJob } from './sync-course.ts';
import { watchingCanvas } from './watch-canvas.ts';

/** The part of the progress bar that reading Canvas fills. */
const READING_SHARE = 0.85;

export interface Refreshed {
  /** Null, with nothing changed for readers, if the job lost the course or had no facts. */
  generation: Generation | null;
  /** False when the last results still hold. */
  scored: boolean;
}

const UNPUBLISHED: Refreshed = { generation: null, scored: false };

/** Syncs, analyses and publishes, each only as far as something has changed. */
export async function refreshCourse(job: CourseJob): Promise<Refreshed> {
  const { held } = job;
  try {
    return await refresh(job);
  } catch (error) {
    if (isCanvasError(error, 'reconnect', 'scope', 'sections', 'forbidden'))
      await markConnectionDead(held);
    // A setting or an opt-out does not wait for a Canvas that keeps failing.
    if (error instanceof CanvasError && hasEdits(held)) await refresh({ ...job, work: 'rescore' });
    throw error;
  }
}

async function refresh(job: CourseJob): Promise<Refreshed> {
  const { held, work } = job;
  const observed = await findObserved(held.key);
  const synced = await watchingCanvas(held, () =>
    syncCourse(job, observed, (fraction, step) =>
      reportProgress(held, fraction * READING_SHARE, step),
    ),
  );
  if (!synced && held.generation) await requestRebuild(held.key, held.generation.epoch);
  if (!synced || !(await isHeld(held))) return UNPUBLISHED;
  const { reading, times, hasNewChoices } = synced;

  // First, since it cannot be read again if the rest fails.
  const seen = await saveObserved(held, observed, reading.facts);
  const publication = await Publication.begin(held);
  const wasWhole = publication.isWhole;
  const hasNewFacts =
    (await publication.replace(factRows(reading.facts))) || seen.events.length > 0;
  await publication.replace(memoryRows(reading.memory));

  // A course that has stopped syncing has no nightly pass to forget a deleted note's words.
  const learns = work === 'full' || !wasWhole || hasNewChoices || !isSyncing(held, Date.now());
  const standing =
    wasWhole && !hasNewFacts && !hasNewChoices && standingResults(job, times.syncedAt);
  if (standing && !(await isAnyFlagged(held, seen.attendance))) {
    if (!hasEdits(held))
      return { generation: await publication.publish({ ...standing, ...times }), scored: false };
    const changed = learns ? null : await followNotes(job, reading.facts);
    if (changed) {
      for (const rows of changed) await publication.update(rows);
      const outline = { ...standing, ...times, changedAt: Date.now(), edits: held.work.edits };
      return { generation: await publication.publish(outline), scored: true };
    }
  }

  if (work !== 'rescore') await reportProgress(held, READING_SHARE, 'Finding who talks with whom');
  // The analysis runs as of the reading, not of now: time that Kith has not read is not silence.
  const { snapshot, rows, outline } = await scoreCourse(job, reading.facts, {
    asOf: times.syncedAt,
    learns,
  });
  await publication.replace(rows);
  const generation = await publication.publish({
    ...times,
    ...outline,
    changedAt: Date.now(),
    edits: held.work.edits,
  });
  if (generation) await recordFlags(held.key, snapshot);
  if (hasNewChoices) await deleteReports({ courseKey: held.key });
  return { generation, scored: true };
}

/** The published generation, if no passing of time and nothing entered but notes calls for new flags. */
function standingResults({ held, work }: CourseJob, now: Time): Generation | null {
  const { generation } = held;
  if (!generation || generation.scoredAt === null || work === 'full') return null;
  return (held.work.classEdits ?? 0) <= generation.edits && now < generation.scoreBy
    ? generation
    : null;
}

/** Someone visits in every hour. That alone changes what pages say only of a flagged student. */
async function isAnyFlagged(held: StoredCourse, studentIds: Id[]): Promise<boolean> {
  if (studentIds.length === 0) return false;
  const rows = await readWhole(held, (reader) => reader.fields(Summaries, studentIds, ['flags']));
  return [...(rows?.values() ?? [])].some(({ flags }) => flags.length > 0);
}
