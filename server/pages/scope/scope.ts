import { group } from 'd3-array';
import type { PublishedClass } from '../../actions/published/load.ts';
import type { CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { isWithin, mayViewPerson } from '../../course/staff-scope.ts';
import type { SectionLimit } from '../../course/staff-scope.ts';
import { byName } from '../format/labels.ts';

/** A section or group that a staff member can narrow their pages to. */
export interface Filter {
  value: string;
  kind: 'section' | 'group';
  name: string;
  memberIds: Id[];
}

/** The students whom one staff member is looking at. Equal scopes of one class are one object. */
export interface Scope extends PublishedClass {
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

export function scopeOf(
  published: PublishedClass,
  sectionLimit: SectionLimit,
  filterValue = '',
): Scope {
  const whole = unfilteredScope(published, sectionLimit);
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

function limitedScope(published: PublishedClass, sectionLimit: SectionLimit): Scope {
  const { course, summaries } = published;
  const mayView = (id: Id | null): boolean => mayViewPerson(course, sectionLimit, id);
  const students = studentsOf(course)
    .filter(({ id }) => mayView(id) && summaries.has(id))
    .sort(byName);
  const scope: Scope = {
    ...published,
    students,
    ids: new Set(students.map(({ id }) => id)),
    limited: sectionLimit !== null,
    mayView,
    filter: null,
    filters: filtersFor(course, students, sectionLimit),
    unfiltered: () => scope,
  };
  return scope;
}

function filtersFor(course: CourseOutline, students: Person[], limit: SectionLimit): Filter[] {
  const ids = new Set(students.map(({ id }) => id));
  const bySection = group(
    students.flatMap(({ id, sectionIds }) => sectionIds.map((sectionId) => ({ id, sectionId }))),
    ({ sectionId }) => sectionId,
  );
  const sections = course.sections
    .filter(({ id }) => isWithin(limit, id))
    .map(({ id, name }): Filter => {
      const memberIds = (bySection.get(id) ?? []).map((member) => member.id);
      return { value: `section-${id}`, kind: 'section', name, memberIds };
    });
  const groups = course.groups.map(({ id, name, memberIds }): Filter => {
    const visibleIds = memberIds.filter((memberId) => ids.has(memberId));
    return { value: `group-${id}`, kind: 'group', name, memberIds: visibleIds };
  });
  return [...sections, ...groups]
    .filter(({ memberIds }) => memberIds.length > 0 && memberIds.length < students.length)
    .sort(byName);
}
