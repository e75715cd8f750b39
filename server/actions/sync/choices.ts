import type { ReadChoices } from '../../canvas/reading.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';

/** What the school and the instructor let a sync read. */
export function choicesOf({ switches }: School, { settings }: StoredCourse): ReadChoices {
  const { grades, goalAssignmentIds } = settings;
  return {
    submissions: switches.submissions,
    grades: switches.grades,
    gradeAssignmentIds:
      switches.grades && grades ? [grades.firstAssignmentId, grades.secondAssignmentId] : [],
    goalAssignmentIds,
  };
}
