import type { CourseFacts, CourseRecord } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { listDismissals } from '../../store/entered/dismissals.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listGoalCorrections } from '../../store/entered/goal-corrections.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import type { School } from '../../store/schools.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';

/** Joins Canvas's facts with what people have entered. Entries since `asOf` count as made then. */
export async function assembleRecord(
  school: School,
  { key, settings }: StoredCourse,
  facts: CourseFacts,
  asOf: Time,
): Promise<CourseRecord> {
  const [notes, corrections, dismissals, optedOutIds] = await Promise.all([
    listGoalNotes(key),
    listGoalCorrections(key),
    listDismissals(key),
    listOptedOutIds(key),
  ]);
  const byThen = <Row extends { at: Time }>(row: Row): Row => ({
    ...row,
    at: Math.min(row.at, asOf),
  });
  return {
    ...facts,
    settings,
    goalNotes: notes.map((note) => ({ ...note, createdAt: Math.min(note.createdAt, asOf) })),
    goalCorrections: corrections.map(byThen),
    dismissals: dismissals.map(byThen),
    optedOutIds,
    unflaggedIds: school.switches.optOutStopsFlags ? optedOutIds : [],
  };
}
