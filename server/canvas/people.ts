import { group, max, min } from 'd3-array';
import { compareIds, isEnrolled, studies } from '../course/people.ts';
import type { Gap, Person } from '../course/record.ts';
import { DAY } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { STUDENT, TA, TEACHER, TEACHING } from './enrolments.ts';
import type { EnrolmentRow } from './enrolments.ts';
import type { Sync } from './reading.ts';

const NO_ACTIVITY: Gap = {
  source: 'last-activity',
  topicId: null,
  explanation:
    'The connected account may not see when students last opened the course, so Kith cannot tell a quiet reader from an absent student.',
};

/** One person for each user, however many sections and roles they have. */
export function peopleFrom(
  sync: Sync,
  rows: EnrolmentRow[],
  staysAsKnown: (person: Person, rows: EnrolmentRow[]) => boolean,
): { people: Person[]; gaps: Gap[] } {
  const { previous, now } = sync;
  const known = new Map(previous?.facts.people.map((person) => [person.id, person]));
  const rowsByUser = group(rows, (row) => row.user_id);
  const people = [...new Set([...rowsByUser.keys(), ...known.keys()])].map((userId): Person => {
    const [own = [], before] = [rowsByUser.get(userId), known.get(userId)];
    if (!before) return personFrom(sync, userId, own, undefined);
    const { finalScore, ...unscored } = before;
    if (staysAsKnown(before, own)) return sync.gradeAssignmentIds.length > 0 ? before : unscored;
    if (own.length > 0) return personFrom(sync, userId, own, before);
    const { teaches, ...gone } = unscored;
    return { ...gone, enrolments: ended(before, now) };
  });
  const hidden = rows.some((row) => row.type === STUDENT && row.last_activity_at === undefined);
  return {
    people: people.sort((a, b) => compareIds(a.id, b.id)),
    gaps: hidden ? [NO_ACTIVITY] : [],
  };
}

function personFrom(
  sync: Sync,
  userId: string,
  rows: EnrolmentRow[],
  known: Person | undefined,
): Person {
  const active = rows.filter((row) => row.enrollment_state === 'active');
  const held = active.length > 0 ? active : rows;
  const holds = (type: string): boolean => held.some((row) => row.type === type);
  const isStudent = studies({ student: holds(STUDENT), ta: holds(TA), teacher: holds(TEACHER) });
  const current = isStudent ? held.filter((row) => row.type === STUDENT) : held;
  const finalScore = max(current, (row) => row.grades?.current_score);
  const keepsScore = isStudent && sync.gradeAssignmentIds.length > 0;
  return {
    id: userId,
    name: rows.find((row) => row.user?.name)?.user?.name ?? known?.name ?? 'Unknown user',
    role: isStudent ? 'student' : 'staff',
    sectionIds: [...new Set(current.map((row) => row.course_section_id))].sort(compareIds),
    enrolments: enrolmentsFrom(sync, rows, active.length > 0, known),
    // A sync counts as its token owner's activity, so a staff member's tells nothing.
    visits: isStudent ? visitsFrom(rows, known?.visits ?? null) : null,
    ...(keepsScore && finalScore !== undefined && { finalScore }),
    ...(!isStudent && teachingFrom(active)),
  };
}

function teachingFrom(active: EnrolmentRow[]): Pick<Person, 'teaches'> {
  const rows = active.filter((row) => TEACHING.includes(row.type));
  if (rows.length === 0) return {};
  const limited = rows.every((row) => row.limit_privileges_to_course_section);
  return { teaches: limited ? rows.map((row) => row.course_section_id) : 'course' };
}

function enrolmentsFrom(
  { now, previous }: Sync,
  rows: EnrolmentRow[],
  enrolled: boolean,
  known: Person | undefined,
): Person['enrolments'] {
  if (known && !enrolled) return ended(known, now);
  if (known)
    return isEnrolled(known) ? known.enrolments : [...known.enrolments, { from: now, to: null }];

  // Someone whom the last roster lacked joined since, however long ago they were invited.
  const earliest = previous?.memory.rosterAt ?? -Infinity;
  const from = Math.min(now, Math.max(earliest, min(rows, (row) => row.created_at) ?? now));
  // For a drop that Kith did not witness, the row's last change is the best date there is.
  const changedAt = max(rows, (row) => row.updated_at) ?? now;
  return [{ from, to: enrolled ? null : Math.min(now, Math.max(from, changedAt)) }];
}

function ended({ enrolments }: Person, now: Time): Person['enrolments'] {
  return enrolments.map(({ from, to }) => ({ from, to: to ?? now }));
}

/** Canvas tells only the last visit, so Kith collects them, and keeps the last of each day. */
function visitsFrom(rows: EnrolmentRow[], before: Time[] | null): Time[] | null {
  if (rows.every((row) => row.last_activity_at === undefined)) return before;
  const known = before ?? [];
  const latest = max(rows, (row) => row.last_activity_at);
  if (latest === undefined || latest <= (known.at(-1) ?? -Infinity)) return known;
  return [...known.filter((at) => Math.floor(at / DAY) < Math.floor(latest / DAY)), latest];
}
