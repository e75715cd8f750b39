import { group, max, min } from 'd3-array';
import { studies } from '../course/people.ts';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { holderReader, idReader, textReader } from './cells.ts';
import type { Holder } from './cells.ts';
import { GRADEBOOK_ROSTER } from './layouts.ts';
import type { RosterEntry } from './roster.ts';
import type { Place, Table } from './table.ts';
import { optionalTimeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

/** A row of a roster. A person may have several. */
export interface ListedRow {
  id: Id;
  courseId: Id | null;
  name: string;
  holder: Holder | null;
  from: Time | null;
  to: Time | null;
  /** False once dropped, and for an invitation that was never taken up. */
  isActive: boolean;
  place: Place;
}

const INACTIVE = /^(deleted|inactive|rejected|invited|creation_pending)$/i;
/** Canvas's Student View. */
const TEST_STUDENT = /^(Student, Test|Test Student)$/;

export function readClassList(table: Table, options: TimeOptions): ListedRow[] {
  const read = {
    id: idReader(table, 'user_id'),
    courseId: idReader(table, 'course_id'),
    names: ['first_name', table.has('name') ? 'name' : 'last_name'].map((name) =>
      textReader(table, name),
    ),
    holder: holderReader(table),
    from: optionalTimeReader(table, 'enrolled_at', options),
    to: optionalTimeReader(table, 'left_at', options),
    changedAt: optionalTimeReader(table, 'changed_at', options),
    state: table.cellOf('state'),
    change: table.cellOf('change'),
  };
  const isGradebook = table.layout === GRADEBOOK_ROSTER;
  const hasWholeNames = table.has('name') && !isGradebook;
  const rows: ListedRow[] = [];
  table.forEach((row) => {
    const id = read.id(row);
    const name = read.names
      .slice(Number(hasWholeNames))
      .map((nameOf) => nameOf(row))
      .join(' ')
      .trim();
    if (read.change(row) === 'D' || (isGradebook && (id === null || TEST_STUDENT.test(name))))
      return;
    const isActive = !INACTIVE.test(read.state(row));
    rows.push({
      id: id ?? table.refuseEmpty(row, 'user_id'),
      courseId: read.courseId(row),
      name,
      holder: isGradebook ? 'student' : read.holder(row),
      from: read.from(row),
      to: isActive ? read.to(row) : read.changedAt(row),
      isActive,
      place: row,
    });
  });
  return rows;
}

/** Each listed person, enrolled from `start` unless the list says later. */
export function listedPeople(rows: ListedRow[], start: Time): Map<Id, RosterEntry> {
  const people = new Map<Id, RosterEntry>();
  for (const [id, all] of group(rows, (row) => row.id)) {
    const active = all.filter(({ isActive }) => isActive);
    const own = active.length > 0 ? active : all;
    const holds = (holder: Holder): boolean => own.some((row) => row.holder === holder);
    const isStudent = studies({
      student: holds('student'),
      ta: holds('ta'),
      teacher: holds('teacher'),
    });
    const hasRole = own.some(({ holder }) => holder !== null);
    const isCurrent = active.some(({ to }) => to === null);
    people.set(id, {
      name: own[0]!.name,
      role: hasRole ? (isStudent ? 'student' : 'staff') : null,
      firstAt: Math.max(
        start,
        min(own, ({ from }) => from ?? start)!,
      ),
      leftAt: isCurrent ? null : Math.max(start, max(own, ({ to }) => to) ?? start),
      place: own[0]!.place,
    });
  }
  return people;
}
