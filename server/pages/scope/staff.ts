import { randomUUID } from 'node:crypto';
import { loadCourse } from '../../actions/published/load-course.ts';
import type { LoadedCourse } from '../../actions/published/load-course.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import type { AuditEntry } from '../../store/audit.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findFilter } from '../../store/staff-filters.ts';
import { notFound, redirect } from '../shell/reply.ts';
import type { PageReply, StaffContext } from '../shell/reply.ts';
import { datesFor } from '../format/dates.ts';
import type { DateFormats } from '../format/dates.ts';
import { frameFor } from '../frame/frame.ts';
import { scopeOf } from './scope.ts';
import type { Scope } from './scope.ts';

/** What a staff page works from. `course` is the analysed course, and `stored` is its row. */
export interface Staff extends Omit<StaffContext, 'course'>, LoadedCourse {
  stored: StoredCourse;
  scope: Scope;
  dates: DateFormats;
}

interface StaffPageOptions {
  /** False for a page that the section or group filter does not apply to. */
  filtered?: boolean;
}

/**
 * Makes a route's handler out of one that needs the analysed course. A page that it returns gets
 * the navigation, its `title` as the heading and the state of the sync. Its locals gain `dates`,
 * and a `formKey` by which a form that is posted twice can be known.
 */
export function staffPage(
  handle: (staff: Staff) => PageReply | Promise<PageReply>,
  { filtered = true }: StaffPageOptions = {},
): (context: StaffContext) => Promise<PageReply> {
  return async (context) => {
    const { course: stored, session, sectionLimit, now } = context;
    const [loaded, filter] = await Promise.all([
      stored.connection ? loadCourse(stored) : null,
      filtered ? findFilter(stored.key, session.userId) : '',
    ]);
    if (!loaded) return redirect('/connect');

    const scope = scopeOf(loaded.course, sectionLimit, filter);
    const { timeZone } = loaded.course.calendar;
    const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
    const reply = await handle({ ...context, ...loaded, stored, scope, dates });
    if (reply.kind !== 'page' && reply.kind !== 'fragment') return reply;
    const frame = frameFor(context, { scope, dates, filtered });
    return { ...reply, locals: { dates, frame, formKey: randomUUID(), ...reply.locals } };
  };
}

/** An enrolled student whom the reader may see. Anyone else is refused in the same words. */
export function studentFor({ course, scope }: Staff, id: Id | null | undefined): Person {
  const student = peopleById(course).get(id ?? '');
  if (student && scope.unfiltered().ids.has(student.id)) return student;
  throw notFound(
    'This is not a student you can see. They may have left the course, or joined in the last hour.',
  );
}

export function auditStaff(
  { school, session, stored }: Staff,
  entry: Pick<AuditEntry, 'action' | 'subjectId' | 'detail'>,
): Promise<void> {
  const actorId = session.realUserId ?? session.userId;
  return audit({ schoolId: school.id, courseId: stored.canvasId, actorId, ...entry });
}
