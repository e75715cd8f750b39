import { loadCourse } from '../../actions/published/load-course.ts';
import type { LoadedCourse } from '../../actions/published/load-course.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import type { AuditEntry } from '../../store/audit.ts';
import { findFilter } from '../../store/staff-filters.ts';
import { datesFor } from '../format/dates.ts';
import type { DateFormats } from '../format/dates.ts';
import type { CourseContext } from '../shell/context.ts';
import { notFound, redirect } from '../shell/reply.ts';
import { inCourse } from '../shell/serve.ts';
import type { PageHandler } from '../shell/serve.ts';
import { scopeOf } from './scope.ts';
import type { Scope } from './scope.ts';

/** What a staff page works from. */
export interface Staff extends CourseContext, LoadedCourse {
  /** Whether the section or group filter applies to the page. */
  filtered: boolean;
  scope: Scope;
  dates: DateFormats;
}

/** For a handler that needs the analysed course. Until there is one, it leads to the connection. */
export function withClass(handle: PageHandler<Staff>, { filtered = true } = {}): PageHandler {
  return inCourse(async (context) => {
    const { stored, session, sectionLimit, now } = context;
    const [loaded, filter] = await Promise.all([
      stored.connection ? loadCourse(stored) : null,
      filtered ? findFilter(stored.key, session.userId) : '',
    ]);
    if (!loaded) return redirect('/connect');

    const scope = scopeOf(loaded.course, sectionLimit, filter);
    const { timeZone } = loaded.course.calendar;
    const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
    return handle({ ...context, ...loaded, scope, dates, filtered });
  });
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
