// The whole course at once, read afresh. It is for jobs and commands: no page may wait for it.
import type { Snapshot, StudentResult } from '../../analysis/score.ts';
import type { CanvasReading } from '../../canvas/reading.ts';
import { courseAt } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { emptyRecord } from '../../course/record.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findObserved } from '../../store/observed/attendance.ts';
import type { ObservedFacts } from '../../store/observed/attendance.ts';
import type { GenerationReader } from '../../store/rebuildable/reader.ts';
import { readReading } from '../../store/rebuildable/reading.ts';
import { Details, Overall, SuggestionLists, Summaries } from '../../store/rebuildable/results.ts';
import { readWhole } from './generation.ts';

export interface LoadedCourse {
  /** With the settings that the snapshot was made under, and no notes or opt-outs. */
  course: Course;
  snapshot: Snapshot;
  results: Map<Id, StudentResult>;
}

export async function loadReading(
  stored: StoredCourse,
  known?: ObservedFacts,
): Promise<CanvasReading | null> {
  const observed = known ?? (await findObserved(stored.key));
  return readWhole(stored, (reader) => readReading(reader, observed));
}

/** The results of some students, or of all. */
export function loadSnapshot(stored: StoredCourse, ids: Id[] | null): Promise<Snapshot | null> {
  return readWhole(stored, (reader, asOf) => readSnapshot(reader, asOf, ids));
}

/** The course as last published, or null before its first analysis. */
export function loadCourse(stored: StoredCourse): Promise<LoadedCourse | null> {
  return readWhole(stored, async (reader, asOf) => {
    const observed = await findObserved(stored.key);
    const [snapshot, overall, reading] = await Promise.all([
      readSnapshot(reader, asOf, null),
      reader.only(Overall),
      readReading(reader, observed),
    ]);
    if (!snapshot || !overall || !reading) return null;
    const { settings } = overall;
    return {
      course: courseAt({ ...emptyRecord(), ...reading.facts, settings }, snapshot.asOf),
      snapshot,
      results: new Map(snapshot.students.map((student) => [student.id, student])),
    };
  });
}

async function readSnapshot(
  reader: GenerationReader,
  asOf: Time | null,
  studentIds: Id[] | null,
): Promise<Snapshot | null> {
  const [overall, summaries, details, suggestions] = await Promise.all([
    reader.only(Overall),
    reader.rows(Summaries, studentIds),
    reader.rows(Details, studentIds),
    reader.rows(SuggestionLists, studentIds),
  ]);
  if (!overall || asOf === null) return null;
  const students = [...summaries].flatMap(([id, summary]) => {
    const [detail, lists] = [details.get(id), suggestions.get(id)];
    return detail && lists ? { ...summary, ...detail, ...lists } : [];
  });
  return { asOf, students, attention: overall.attention };
}
