import type { Id } from '../../course/record.ts';
import { findCourse } from '../../store/courses.ts';
import { isErased } from '../../store/erasures.ts';
import { courseKeysWith } from '../../store/rosters.ts';
import { UserError } from '../../system/user-error.ts';
import { loadReading } from '../published/load-course.ts';

export interface FoundStudent {
  id: Id;
  /** Null when no course lists them. */
  name: string | null;
  courseNames: string[];
  erased: boolean;
}

/** Who an id belongs to, so that an admin can check before exporting or erasing. */
export async function findStudent(schoolId: string, typedId: string): Promise<FoundStudent> {
  const id = typedId.trim();
  if (!/^[1-9]\d{0,19}$/.test(id)) {
    throw new UserError(
      'A Canvas user id is a number: the one after /users/ in the address of their Canvas profile.',
    );
  }
  const found: FoundStudent = {
    id,
    name: null,
    courseNames: [],
    erased: await isErased(schoolId, id),
  };
  for (const key of await courseKeysWith(schoolId, id)) {
    const stored = await findCourse(key);
    if (!stored) continue;
    found.courseNames.push(stored.name);
    found.name ??=
      (await loadReading(stored))?.facts.people.find((person) => person.id === id)?.name ?? null;
  }
  return found;
}
