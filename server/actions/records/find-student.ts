import { idFromTyped } from '../../canvas/typed-id.ts';
import type { Id } from '../../course/record.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isErased, listErasedIds } from '../../store/entered/erasures.ts';
import { listUnfinishedErasures } from '../../store/jobs.ts';
import { courseKeysObserving, findObserved } from '../../store/observed/attendance.ts';
import { courseKeysOwning } from '../../store/owned.ts';
import { courseKeysListing } from '../../store/rebuildable/facts.ts';
import { UserError } from '../../system/user-error.ts';

/** Only a student has a row in these, and may have one in a course that has never been read. */
const STUDENTS_ONLY = ['sessions', 'goalNotes', 'goalDrafts', 'studentPreferences'];

export type ErasureState = 'none' | 'under-way' | 'done';

export interface FoundStudent {
  id: Id;
  /** Null when no course lists them. */
  name: string | null;
  /** The names of the courses where they are a student, and of those where they are staff. */
  studiesIn: string[];
  teachesIn: string[];
  erasure: ErasureState;
  /** Erased, and so kept out of the courses where they are staff too. */
  lockedOut: boolean;
}

/** Who an id belongs to, so that an admin can check before exporting or erasing. */
export async function findStudent(schoolId: string, typedId: string): Promise<FoundStudent> {
  const id = idFromTyped(typedId);
  if (!/^[1-9]\d{0,19}$/.test(id)) {
    throw new UserError(
      'A Canvas user id is a number: the one after /users/ in the address of their Canvas profile.',
    );
  }
  const courses = await listCourses(schoolId);
  const courseKeys = courses.map(({ key }) => key);
  const keys = {
    student: new Set(await courseKeysOwning({ courseKeys, studentId: id }, STUDENTS_ONLY)),
    staff: new Set(courses.flatMap(({ key, staffIds }) => (staffIds.includes(id) ? key : []))),
  };
  let name: string | null = null;
  for (const { key } of await coursesWith(schoolId, id)) {
    const [person] = (await findObserved(key, id)).people;
    name ??= person?.name ?? null;
    if (person) keys[person.role].add(key);
  }
  const namesOf = (chosen: Set<string>): string[] =>
    courses.filter(({ key }) => chosen.has(key)).map((stored) => stored.name);
  return {
    id,
    name,
    studiesIn: namesOf(keys.student),
    teachesIn: namesOf(keys.staff),
    erasure: await erasureStateOf(schoolId, id),
    lockedOut: (await listErasedIds(schoolId, [id])).has(id),
  };
}

/** Why this person cannot be erased as a student, or null if they can. */
export function whyNotErasable(found: FoundStudent): string | null {
  const { id, studiesIn, teachesIn, lockedOut } = found;
  // An erasure may be repeated, but not to lock restored staff out again.
  if (studiesIn.length > 0 || lockedOut) return null;
  return teachesIn.length > 0
    ? `User ${id} is staff, and a student in no course that Kith holds. Only students can be erased.`
    : `User ${id} is a student in no course that Kith holds, so there is nothing to erase. Check the id.`;
}

export async function erasureStateOf(schoolId: string, studentId: Id): Promise<ErasureState> {
  if (!(await isErased(schoolId, studentId))) return 'none';
  const isUnderWay = (await listUnfinishedErasures(schoolId)).some(
    ({ subject }) => subject.kind === 'student' && subject.studentId === studentId,
  );
  return isUnderWay ? 'under-way' : 'done';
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
