import { max } from 'd3-array';
import { z } from 'zod';
import { WEEK } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { flag, id, optionalTime, orElse, text, time } from './fields.ts';
import type { Sync } from './reading.ts';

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

const dates = z.object({ start_at: optionalTime, end_at: optionalTime });

export const sectionRow = dates.extend({
  id,
  name: text,
  restrict_enrollments_to_section_dates: flag,
});

const enrolmentRow = dates.extend({
  id: id.nullable().catch(null),
  user_id: id,
  course_section_id: id,
  type: z.string(),
  enrollment_state: z.string(),
  limit_privileges_to_course_section: flag,
  created_at: time,
  updated_at: optionalTime,
  /** Absent when the caller may not see it, and null for someone who never came. */
  last_activity_at: time.nullish(),
  grades: orElse(z.object({ current_score: orElse(z.number(), null) }), null),
  user: z.object({ name: text, merged_into_user_id: id.nullable().catch(null) }),
});

export type EnrolmentRow = z.infer<typeof enrolmentRow>;

export function readEnrolments({ client, courseId }: Sync): Promise<EnrolmentRow[]> {
  return client.list({ route: 'enrollments', ids: [courseId], query: QUERY }, enrolmentRow);
}

/**
 * Canvas lists an enrolment as active even outside its own dates or its section's, when it lets the
 * student do nothing. Here such a student joins on the first day, and leaves on the last.
 */
export function withinDates(
  rows: EnrolmentRow[],
  sections: z.infer<typeof sectionRow>[],
  courseEndAt: Time | null,
  now: Time,
): EnrolmentRow[] {
  const binding = new Map(
    sections
      .filter((each) => each.restrict_enrollments_to_section_dates)
      .map((each) => [each.id, each]),
  );
  const datesOf = (row: EnrolmentRow): z.infer<typeof dates> | undefined =>
    row.start_at !== null && row.end_at !== null ? row : binding.get(row.course_section_id);
  const isActiveStudent = (row: EnrolmentRow): boolean =>
    row.type === STUDENT && row.enrollment_state === 'active';
  const classEndAt =
    max(rows.filter(isActiveStudent), (row) => datesOf(row)?.end_at ?? courseEndAt ?? Infinity) ??
    Infinity;

  return rows.flatMap((row) => {
    const own = isActiveStudent(row) ? datesOf(row) : undefined;
    if (!own) return row;
    const [startAt, endAt] = [own.start_at ?? -Infinity, own.end_at ?? Infinity];
    if (startAt > now) return [];
    const hasLeft = endAt <= now && endAt < classEndAt - LAST_STRETCH;
    return {
      ...row,
      created_at: Math.max(row.created_at, startAt),
      ...(hasLeft && { enrollment_state: 'completed', updated_at: endAt }),
    };
  });
}
