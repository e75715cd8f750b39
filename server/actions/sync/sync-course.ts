import type { EnrolmentRow } from '../../canvas/enrolments.ts';
import { readCourse, underChoices } from '../../canvas/read-course.ts';
import type { CanvasReading } from '../../canvas/reading.ts';
import { withMerged } from '../../course/merges.ts';
import { withoutPeople } from '../../course/redaction.ts';
import { SECOND } from '../../course/time.ts';
import { findCourse, saveCategories } from '../../store/courses.ts';
import type { Generation, StoredCourse } from '../../store/courses.ts';
import { listErasedFor } from '../../store/entered/erasures.ts';
import type { ObservedFacts } from '../../store/observed/attendance.ts';
import { findDoubts } from '../../store/observed/confirmations.ts';
import { listMerges } from '../../store/observed/merges.ts';
import { readingOfObserved } from '../../store/rebuildable/reading.ts';
import type { School } from '../../store/schools.ts';
import type { Work } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { learnIdentities } from '../access/identity.ts';
import { canvasFor } from '../connection/canvas-access.ts';
import { loadReading } from '../published/load-course.ts';
import { choicesOf } from './choices.ts';
import { followMerges } from './follow-merges.ts';

/** One run of a course's job. Plain data, so that it can be handed to another process. */
export interface CourseJob {
  config: Config;
  school: School;
  held: StoredCourse;
  work: Exclude<Work, 'none'>;
}

interface Synced {
  reading: CanvasReading;
  times: Pick<Generation, 'syncedAt' | 'routineAt' | 'fullAt'>;
  /** What may be kept has changed, so the models may have been learned from more than that. */
  hasNewChoices: boolean;
}

type ProgressReport = (fraction: number, step: string) => Promise<unknown>;

/**
 * The course's facts, read as deeply as the work asks, less what Kith may not keep. Null for a
 * rescore that has no facts to score.
 */
export async function syncCourse(
  job: CourseJob,
  observed: ObservedFacts,
  report: ProgressReport,
): Promise<Synced | null> {
  const synced = await read(job, observed, report);
  if (!synced) return null;
  const { reading } = synced;
  const erasedIds = await listErasedFor(job.school.id, reading.facts);
  // An erasure that this sync overtakes will find nothing of its student here, and pass on.
  const overtakes = observed.people.some(({ id }) => erasedIds.has(id));
  return {
    ...synced,
    reading: { ...reading, facts: withoutPeople(reading.facts, erasedIds) },
    hasNewChoices: synced.hasNewChoices || overtakes,
  };
}

async function read(
  job: CourseJob,
  observed: ObservedFacts,
  report: ProgressReport,
): Promise<Synced | null> {
  const { config, school, held, work } = job;
  const { generation, connection } = held;
  const merges = await listMerges(held.key);
  const merged = (reading: CanvasReading | null): CanvasReading | null =>
    reading && { ...reading, facts: withMerged(reading.facts, merges) };
  const previous = merged(await loadReading(held, observed));
  const choices = choicesOf(school, held);
  if (work === 'rescore' || !connection) {
    if (!generation || !previous) return null;
    const { syncedAt, routineAt, fullAt } = generation;
    const reading = underChoices(previous, choices);
    return { reading, times: { syncedAt, routineAt, fullAt }, hasNewChoices: reading !== previous };
  }

  const now = Date.now();
  const canvas = await canvasFor(config, school.id, connection.userId);
  const known = previous ?? merged(readingOfObserved(observed));
  const enrolments: EnrolmentRow[][] = [];
  const { facts, memory } = await readCourse(canvas, {
    courseId: held.canvasId,
    now,
    depth: work,
    previous: known,
    doubts: await findDoubts(held.key),
    ...choices,
    onCategories: (categories) => saveCategories(held, categories),
    onEnrolments: (rows) => enrolments.push(rows),
    onProgress: atMostEverySecond(report),
  });
  const knownIds = known?.facts.people.map(({ id }) => id) ?? [];
  if (enrolments[0] && (await followMerges(config, held, enrolments[0], knownIds))) {
    // This reading took one person for two. The token may have changed hands as well.
    const current = { ...held, connection: (await findCourse(held.key))?.connection ?? null };
    return read({ ...job, held: current, work: 'full' }, observed, report);
  }
  // A deleted enrolment lists an account that is gone, whose dates say nothing of the survivor.
  const people = facts.people.filter(({ id }) => !merges.some(({ fromId }) => fromId === id));
  const reading = { facts: withMerged({ ...facts, people }, merges), memory };
  if (work === 'full') await learnIdentities(canvas, held);
  const times = {
    syncedAt: now,
    routineAt: work === 'active' && generation ? generation.routineAt : now,
    fullAt: work !== 'full' && generation ? generation.fullAt : now,
  };
  return { reading, times, hasNewChoices: reading.memory.choices !== previous?.memory.choices };
}

function atMostEverySecond(report: ProgressReport): (fraction: number, step: string) => void {
  let reportedAt = 0;
  return (fraction, step) => {
    if (Date.now() - reportedAt < SECOND) return;
    reportedAt = Date.now();
    // A progress bar that misses a step is no reason to fail the sync.
    report(fraction, step).catch(() => undefined);
  };
}
