import type { Analysis, AnalysisInput } from '../../analysis/analyse.ts';
import type { Models } from '../../analysis/fit.ts';
import { courseAt } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import { termOf } from '../../course/term.ts';
import type { Generation } from '../../store/courses.ts';
import { publishGeneration, readPublished, writeBlob } from '../../store/generations.ts';
import { addToRoster } from '../../store/rosters.ts';
import { reportProgress } from '../../store/work.ts';
import type { SnapshotBlob } from '../published/load-course.ts';
import { assembleRecord } from './assemble-record.ts';
import { recordFlags } from './record-flags.ts';
import { syncCourse } from './sync-course.ts';
import type { Job } from './sync-course.ts';

/** The part of the progress bar that reading Canvas fills. */
const READING_SHARE = 0.85;

/** Syncs, analyses and publishes. Null, with nothing changed, if the lease was lost meanwhile. */
export async function refreshCourse(
  job: Job,
  analyse: (input: AnalysisInput) => Promise<Analysis>,
): Promise<Generation | null> {
  const { school, held, work } = job;
  const { reading, times } = await syncCourse(job, (fraction, step) =>
    reportProgress(held, fraction * READING_SHARE, step),
  );
  if (work !== 'rescore') await reportProgress(held, READING_SHARE, 'Finding who talks with whom');

  // The analysis runs as of the reading, not of now: time that Kith has not read is not silence.
  const asOf = times.syncedAt;
  const record = await assembleRecord(school, held, reading.facts, asOf);
  const models = work === 'full' ? null : await readPublished<Models>(held, 'models');
  const { snapshot, learned } = await analyse({ record, asOf, models });

  await addToRoster(school.id, held.key, reading.facts);
  const blobs = {
    ...held.generation?.blobs,
    reading: await writeBlob(held, reading),
    snapshot: await writeBlob(held, { snapshot, settings: record.settings } satisfies SnapshotBlob),
    ...(learned && {
      models: await writeBlob(held, learned.models),
      survey: await writeBlob(held, learned.survey),
    }),
  };
  const generation = {
    blobs,
    ...times,
    changedAt: Date.now(),
    edits: held.work.edits,
    ...outline(courseAt(record, asOf)),
  };
  if (!(await publishGeneration(held, generation))) return null;
  await recordFlags(held.key, snapshot);
  return generation;
}

/** What the scheduler needs to know without opening the course. */
function outline(course: Course): Pick<Generation, 'students' | 'endAt' | 'timeZone'> {
  return {
    students: studentsOf(course).length,
    endAt: termOf(course).endAt,
    timeZone: course.calendar.timeZone,
  };
}
