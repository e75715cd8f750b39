import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type {
  SimEnrolment,
  GroupSet,
  SimRole,
  SimCourse,
  SimGroup,
  SimParticipation,
} from './types.ts';
import { newId, required } from './world.ts';

export const STAFF_ROLES: readonly SimRole[] = ['teacher', 'ta', 'designer'];

export function addSection(course: SimCourse, name: string): Id {
  const id = newId(course.world);
  course.sections.push({ id, name });
  return id;
}

export function enrol(
  course: SimCourse,
  userId: Id,
  role: SimRole,
  details: Partial<SimEnrolment> = {},
): SimEnrolment {
  const createdAt = details.createdAt ?? course.world.clock.now();
  const enrolment: SimEnrolment = {
    id: newId(course.world),
    userId,
    role,
    sectionId: required(course.sections[0], 'section').id,
    state: 'active',
    sectionLimited: false,
    denied: [],
    createdAt,
    updatedAt: createdAt,
    visits: [],
    finalScore: null,
    ...details,
  };
  course.enrolments.set(userId, [...enrolmentsOf(course, userId), enrolment]);
  return enrolment;
}

export function enrolmentsOf(course: SimCourse, userId: Id): SimEnrolment[] {
  return course.enrolments.get(userId) ?? [];
}

/** The first that is set of the enrolment's, the section's, the course's and the term's dates. */
function datesOf(course: SimCourse, row: SimEnrolment): Partial<SimParticipation> | undefined {
  const { sections, restrictToDates, startAt, endAt, term } = course;
  const own = row.dates ?? sections.find(({ id }) => id === row.sectionId)?.dates;
  if (own) return own;
  if (restrictToDates) return { startAt: startAt ?? undefined, endAt: endAt ?? undefined };
  return term && { ...term, ...term.forStudents };
}

/** Dates shut a student out, though the enrolment's stored state stays active. */
function isWithinDates(course: SimCourse, row: SimEnrolment): boolean {
  const dates = datesOf(course, row);
  if (!dates || row.role !== 'student') return true;
  const now = course.world.clock.now();
  return (dates.startAt ?? now) <= now && now < (dates.endAt ?? Infinity);
}

export function activeEnrolments(course: SimCourse, userId: Id): SimEnrolment[] {
  return enrolmentsOf(course, userId).filter(
    (row) => row.state === 'active' && isWithinDates(course, row),
  );
}

/** Everyone who now has the role. */
export function idsWithRole(course: SimCourse, role: SimRole): Id[] {
  return [...course.enrolments.keys()].filter((userId) =>
    activeEnrolments(course, userId).some((enrolment) => enrolment.role === role),
  );
}

export function drop(
  course: SimCourse,
  userId: Id,
  state: 'inactive' | 'completed' | 'deleted' = 'deleted',
  at = course.world.clock.now(),
): void {
  for (const row of enrolmentsOf(course, userId)) Object.assign(row, { state, updatedAt: at });
  if (state !== 'deleted') return;
  for (const group of groupsOf(course)) group.memberIds.delete(userId);
}

/** Canvas brings the old rows back, with their first creation time. */
export function reEnrol(course: SimCourse, userId: Id, at = course.world.clock.now()): void {
  for (const row of enrolmentsOf(course, userId)) {
    Object.assign(row, { state: 'active', updatedAt: at });
  }
}

export function visit(course: SimCourse, userId: Id, at: Time = course.world.clock.now()): void {
  for (const { visits } of activeEnrolments(course, userId)) {
    visits.splice(visits.findLastIndex((earlier) => earlier <= at) + 1, 0, at);
  }
}

/** `members` maps each group's name to its members. */
export function addGroupSet(
  course: SimCourse,
  name: string,
  members: Record<string, Id[]>,
  { tags = false } = {},
): GroupSet {
  const id = newId(course.world);
  const groups = Object.entries(members).map(([groupName, memberIds]) => ({
    id: newId(course.world),
    name: groupName,
    setId: id,
    memberIds: new Set(memberIds),
  }));
  const set = { id, name, tags, groups };
  course.groupSets.push(set);
  return set;
}

/** Differentiation tags included. */
export function groupsOf(course: SimCourse): SimGroup[] {
  return course.groupSets.flatMap(({ groups }) => groups);
}

export function groupsInSet(course: SimCourse, setId: Id | null): SimGroup[] {
  return course.groupSets.find(({ id }) => id === setId)?.groups ?? [];
}
