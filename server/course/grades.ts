import type { Course } from './course.ts';
import type { Id } from './record.ts';

/** One student's outcomes in the study. Nothing else in Kith reads grades. */
export interface Grades {
  finalScore: number | null;
  /** The second assessment's score less the first's. */
  gradeGain: number | null;
}

export function gainBetween(first: number | null, second: number | null): number | null {
  return first === null || second === null ? null : second - first;
}

/** The grades that a sync stored, for the two assessments that the instructor chose. */
export function gradesOf(
  course: Course,
  chosen: NonNullable<Course['settings']['grades']>,
): Map<Id, Grades> {
  const scoresOn = (id: Id): Map<Id, number | undefined> =>
    new Map(
      course.duties
        .filter(({ assignmentId, excused }) => assignmentId === id && !excused)
        .map(({ studentId, score }) => [studentId, score]),
    );
  const [first, second] = [scoresOn(chosen.firstAssignmentId), scoresOn(chosen.secondAssignmentId)];
  return new Map(
    course.people.map(({ id, finalScore = null }) => [
      id,
      { finalScore, gradeGain: gainBetween(first.get(id) ?? null, second.get(id) ?? null) },
    ]),
  );
}
