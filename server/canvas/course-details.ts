import { IANAZone } from 'luxon';
import { z } from 'zod';
import type { Calendar, Id } from '../course/record.ts';
import type { CanvasClient } from './client.ts';
import { flag, listOf, optionalId, optionalTime, orElse, text } from './fields.ts';

export const dates = z.object({ start_at: optionalTime, end_at: optionalTime });

const named = z.object({ name: text });

export const courseReply = dates.extend({
  name: text,
  workflow_state: z.string(),
  account_id: optionalId,
  account: orElse(named, null),
  root_account_id: optionalId,
  enrollment_term_id: optionalId,
  time_zone: text,
  restrict_enrollments_to_course_dates: flag,
  term: orElse(dates.extend(named.shape), null),
  /** The caller's own. */
  enrollments: listOf(
    z.object({
      type: z.string(),
      enrollment_state: text,
      limit_privileges_to_course_section: flag,
    }),
  ),
});

export type CourseDetails = z.infer<typeof courseReply>;

export function readDetails(client: CanvasClient, courseId: Id): Promise<CourseDetails> {
  return client.get(
    { route: 'course', ids: [courseId], query: { include: ['term', 'account'] } },
    courseReply,
  );
}

/**
 * Canvas silently gives a section-limited caller only their own sections. Only teaching
 * enrolments count: an observer or student enrolment does not lift the limit.
 */
export function coversWholeCourse({ enrollments }: CourseDetails): boolean {
  return enrollments.some(
    ({ type, enrollment_state: state, limit_privileges_to_course_section: limited }) =>
      ['teacher', 'ta'].includes(type) && state === 'active' && !limited,
  );
}

/** Whether the client's token may be the one that syncs the course. */
export async function seesWholeCourse(client: CanvasClient, courseId: Id): Promise<boolean> {
  return coversWholeCourse(await readDetails(client, courseId));
}

export function calendarOf(
  { time_zone, start_at, end_at, term }: CourseDetails,
  known?: Calendar,
): Calendar {
  return {
    timeZone: IANAZone.isValidZone(time_zone) ? time_zone : (known?.timeZone ?? 'UTC'),
    startAt: start_at ?? term?.start_at ?? null,
    endAt: end_at ?? term?.end_at ?? null,
  };
}

/** The course's term, and the account or sub-account that it is directly in. */
export type Categories = Record<'term' | 'account', { id: Id; name: string } | null>;

/** The ids are always sent, and the names only where the API key allows include parameters. */
export function categoriesOf(details: CourseDetails): Categories {
  const { enrollment_term_id: termId, account_id: accountId, term, account } = details;
  return {
    term: termId === null ? null : { id: termId, name: term?.name ?? '' },
    account: accountId === null ? null : { id: accountId, name: account?.name ?? '' },
  };
}

export function isPublished({ workflow_state }: CourseDetails): boolean {
  return workflow_state === 'available';
}
