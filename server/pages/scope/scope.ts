import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { peopleById, studentsOf } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';

/** A section or group that a staff member can narrow their pages to. */
export interface Filter {
  value: string;
  kind: 'section' | 'group';
  name: string;
  memberIds: Id[];
}

/** The students whom one staff member is looking at. Equal scopes of one course are one object. */
export interface Scope {
  course: Course;
  /** Enrolled, within the section limit and the filter, and ordered by name. */
  students: Person[];
  ids: ReadonlySet<Id>;
  /** Canvas confines this reader to some sections. */
  limited: boolean;
  /** Whether the reader may learn of a person at all, whatever the filter. */
  mayView: (id: Id | null) => boolean;
  filter: Filter | null;
  filters: Filter[];
  /** The same reader with no filter. */
  unfiltered: () => Scope;
}

const byName = new Intl.Collator('en', { numeric: true });

/** `sectionLimit` is null for the whole course. An empty one shows nobody. */
export function scopeOf(course: Course, sectionLimit: Id[] | null, filterValue = ''): Scope {
  const whole = unfilteredScope(course, sectionLimit);
  const filter = whole.filters.find(({ value }) => value === filterValue);
  return filter ? scopesWithin(whole)(filter) : whole;
}

const unfilteredScope = memo(limitedScope);

const scopesWithin = memo((whole: Scope) =>
  memo((filter: Filter): Scope => {
    const ids = new Set(filter.memberIds);
    return { ...whole, filter, ids, students: whole.students.filter(({ id }) => ids.has(id)) };
  }),
);

function limitedScope(course: Course, sectionLimit: Id[] | null): Scope {
  const isOpen = (sectionId: Id): boolean => sectionLimit?.includes(sectionId) ?? true;
  const mayView = (id: Id | null): boolean => {
    if (sectionLimit === null) return true;
    const person = id === null ? undefined : peopleById(course).get(id);
    return !!person && (person.role === 'staff' || person.sectionIds.some(isOpen));
  };
  const students = studentsOf(course)
    .filter(({ id }) => mayView(id))
    .sort((a, b) => byName.compare(a.name, b.name));
  const scope: Scope = {
    course,
    students,
    ids: new Set(students.map(({ id }) => id)),
    limited: sectionLimit !== null,
    mayView,
    filter: null,
    filters: filtersFor(course, students, isOpen),
    unfiltered: () => scope,
  };
  return scope;
}

function filtersFor(course: Course, students: Person[], isOpen: (id: Id) => boolean): Filter[] {
  const ids = new Set(students.map(({ id }) => id));
  const sections = course.sections
    .filter(({ id }) => isOpen(id))
    .map(({ id, name }): Filter => {
      const members = students.filter(({ sectionIds }) => sectionIds.includes(id));
      const memberIds = members.map((member) => member.id);
      return { value: `section-${id}`, kind: 'section', name, memberIds };
    });
  const groups = course.groups.map(({ id, name, memberIds }): Filter => {
    const visibleIds = memberIds.filter((memberId) => ids.has(memberId));
    return { value: `group-${id}`, kind: 'group', name, memberIds: visibleIds };
  });
  return [...sections, ...groups]
    .filter(({ memberIds }) => memberIds.length > 0 && memberIds.length < students.length)
    .sort((a, b) => byName.compare(a.name, b.name));
}
