import { greatest, group, max } from 'd3-array';
import { z } from 'zod';
import type { Id } from '../course/record.ts';
import { WEEK } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { SomeRows } from './client.ts';
import { dates } from './course-details.ts';
import { flag, id, optionalTime, orElse, text, time } from './fields.ts';
import { readEssential } from './lists.ts';
import type { CourseSource, Opening } from './source.ts';

export const STUDENT = 'StudentEnrollment';
export const TEACHER = 'TeacherEnrollment';
export const TA = 'TaEnrollment';
export const TEACHING = [TEACHER, TA];

/** Someone whose dates end this near the class's end has finished the course, and has not left it. */
const LAST_STRETCH = WEEK;

// The filter leaves out observers and the Test Student. The invited cannot enter the course yet.
const QUERY = {
  type: [STUDENT, ...TEACHING, 'DesignerEnrollment'],
  state: ['active', 'inactive', 'completed', 'deleted'],
};

export const sectionRow = dates.extend({
  id,
  name: text,
  restrict_enrollments_to_section_dates: flag,
});

export const enrolmentRow = dates.extend({
  id: id.nullable().catch(null),
  user_id: id,
  course_section_id: id,
  type: z.string(),
  enrollment_state: z.string(),
  limit_privileges_to_course_section: z.boolean().nullable().transform(Boolean),
  created_at: optionalTime,
  updated_at: optionalTime,
  /** Absent when the caller may not see it, and null for someone who never came. */
  last_activity_at: time.nullish(),
  grades: orElse(z.object({ current_score: orElse(z.number(), null) }), null),
  /** Left out when the user's record is gone. */
  user: orElse(z.object({ name: text, merged_into_user_id: id.nullable().catch(null) }), null),
});

export type EnrolmentRow = z.infer<typeof enrolmentRow>;

export type SectionRow = z.infer<typeof sectionRow>;

/** Everyone's, or one user's. */
export function readEnrolments(
  { client, courseId }: CourseSource,
  userId?: Id,
): Promise<SomeRows<EnrolmentRow>> {
  const query = { ...QUERY, ...(userId !== undefined && { user_id: userId }) };
  return readEssential(client, { route: 'enrollments', ids: [courseId], query }, enrolmentRow);
}

const ownerOfRow = z.union([
  z.object({ user_id: id }).transform((row) => row.user_id),
  z.object({ user: z.object({ id }) }).transform((row) => row.user.id),
]);

/** Whose the rows are that failed their schema. Null stands for a row that does not tell. */
export function ownersOf(rejected: unknown[]): Set<Id | null> {
  return new Set(rejected.map((row) => ownerOfRow.safeParse(row).data ?? null));
}

export function isActiveStudent(row: EnrolmentRow): boolean {
  return row.type === STUDENT && row.enrollment_state === 'active';
}

/** Gives a row's own dates or else its section's, which replace the course's and the term's. */
export function ownDatesIn(sections: SectionRow[]): (row: EnrolmentRow) => Opening | undefined {
  const binding = new Map(
    sections
      .filter((each) => each.restrict_enrollments_to_section_dates)
      .map((each) => [each.id, each]),
  );
  return (row) => {
    const own =
      row.start_at !== null && row.end_at !== null ? row : binding.get(row.course_section_id);
    return own && { opensAt: own.start_at, closesAt: own.end_at };
  };
}

/** When each student may take part: by the enrolment that lets them in now, and for longest. */
export function openingsOf(
  rows: EnrolmentRow[],
  sections: SectionRow[],
  { opensAt, closesAt }: Opening,
  now: Time,
): Map<Id, Opening> {
  const [datesOf, usual] = [ownDatesIn(sections), { opensAt, closesAt }];
  const lastsUntil = (opening: Opening): number =>
    (opening.opensAt ?? now) <= now ? (opening.closesAt ?? Infinity) : now;
  return new Map(
    Array.from(
      group(rows.filter(isActiveStudent), (row) => row.user_id),
      ([userId, own]) => [
        userId,
        greatest(
          own.map((row) => datesOf(row) ?? usual),
          lastsUntil,
        ) ?? usual,
      ],
    ),
  );
}

/**
 * Canvas lists an enrolment as active even outside its own dates or its section's, when it lets the
 * student do nothing. Here such a student joins on the first day, and leaves on the last.
 */
export function withinDates(
  rows: EnrolmentRow[],
  sections: SectionRow[],
  courseEndAt: Time | null,
  now: Time,
): EnrolmentRow[] {
  const datesOf = ownDatesIn(sections);
  const classEndAt =
    max(rows.filter(isActiveStudent), (row) => datesOf(row)?.closesAt ?? courseEndAt ?? Infinity) ??
    Infinity;

  return rows.flatMap((row) => {
    const own = isActiveStudent(row) ? datesOf(row) : undefined;
    if (!own) return row;
    const [startAt, endAt] = [own.opensAt ?? -Infinity, own.closesAt ?? Infinity];
    if (startAt > now) return [];
    const hasLeft = endAt <= now && endAt < classEndAt - LAST_STRETCH;
    return {
      ...row,
      created_at: max([row.created_at, own.opensAt], (at) => at) ?? null,
      ...(hasLeft && { enrollment_state: 'completed', updated_at: endAt }),
    };
  });
}
