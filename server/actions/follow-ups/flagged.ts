import type { Id } from '../../course/record.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import type { PublishedClass } from '../published/load.ts';

/** Those whom Kith must not point out to staff, by a flag, a risk or a badge. */
export async function loadUnflaggedIds(school: School, stored: StoredCourse): Promise<Set<Id>> {
  return new Set(school.switches.optOutStopsFlags ? await listOptedOutIds(stored.key) : []);
}

/** The published order of flagged students, less those whose flags an opt-out has stopped since. */
export async function loadFlaggedIds(
  school: School,
  stored: StoredCourse,
  { overall }: PublishedClass,
): Promise<Id[]> {
  const unflaggedIds = await loadUnflaggedIds(school, stored);
  return overall.order.filter((id) => !unflaggedIds.has(id));
}
