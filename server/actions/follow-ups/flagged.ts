import type { Id } from '../../course/record.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import type { PublishedClass } from '../published/load.ts';

/** The published order of flagged students, less those whose flags an opt-out has stopped since. */
export async function loadFlaggedIds(
  school: School,
  stored: StoredCourse,
  { overall }: PublishedClass,
): Promise<Id[]> {
  if (!school.switches.optOutStopsFlags) return overall.order;
  const optedOut = new Set(await listOptedOutIds(stored.key));
  return overall.order.filter((id) => !optedOut.has(id));
}
