import type { Id } from '../../course/record.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isErased } from '../../store/entered/erasures.ts';
import { courseKeysObserving, findObserved } from '../../store/observed/attendance.ts';
import { courseKeysListing } from '../../store/rebuildable/facts.ts';
import { UserError } from '../../system/user-error.ts';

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
  for (const { key, name } of await coursesWith(schoolId, id)) {
    found.courseNames.push(name);
    found.name ??= (await findObserved(key, id)).people[0]?.name ?? null;
  }
  return found;
}

/** The courses in which Kith holds anything that Canvas said of this person. */
export async function coursesWith(schoolId: string, personId: Id): Promise<StoredCourse[]> {
  const courses = await listCourses(schoolId);
  const keys = courses.map(({ key }) => key);
  const found = new Set([
    ...(await courseKeysObserving(keys, personId)),
    ...(await courseKeysListing(keys, personId)),
  ]);
  return courses.filter(({ key }) => found.has(key));
}
