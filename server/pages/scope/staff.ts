import { loadClass } from '../../actions/published/load.ts';
import type { PublishedClass } from '../../actions/published/load.ts';
import { peopleById } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import type { AuditEntry } from '../../store/audit.ts';
import { findFilter } from '../../store/entered/staff-filters.ts';
import { datesFor } from '../format/dates.ts';
import type { DateFormats } from '../format/dates.ts';
import type { CourseContext } from '../shell/context.ts';
import { notFound, redirect } from '../shell/reply.ts';
import { inCourse } from '../shell/serve.ts';
import type { PageHandler } from '../shell/serve.ts';
import { scopeOf } from './scope.ts';
import type { Scope } from './scope.ts';

/** What a staff page works from. */
export interface Staff extends CourseContext, PublishedClass {
  /** Whether the section or group filter applies to the page. */
  filtered: boolean;
  scope: Scope;
  dates: DateFormats;
}

/** For a handler that needs the analysed course. Until there is one, it leads to the connection. */
export function withClass(handle: PageHandler<Staff>, { filtered = true } = {}): PageHandler {
  return inCourse(async (context) => {
    const { stored, session, sectionLimit, now } = context;
    const [published, filter] = await Promise.all([
      stored.connection ? loadClass(stored) : null,
      filtered ? findFilter(stored.key, session.userId) : '',
    ]);
    if (!published) return redirect('/connect');

    const scope = scopeOf(published, sectionLimit, filter);
    const { timeZone } = published.course.calendar;
    const dates = datesFor(session.timeZone ?? timeZone, timeZone, now);
    return handle({ ...context, ...published, scope, dates, filtered });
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

export function mayMessage({ school, session }: Staff): boolean {
  return school.switches.messaging && !session.readOnly;
}

/** Picks out the reader's own drafts. */
export function writerOf({ stored, session }: Staff): { courseKey: string; staffId: Id } {
  return { courseKey: stored.key, staffId: session.userId };
}

export function auditStaff(
  { school, session, stored }: Staff,
  entry: Pick<AuditEntry, 'action' | 'subjectId' | 'detail'>,
): Promise<void> {
  const actorId = session.realUserId ?? session.userId;
  return audit({ schoolId: school.id, courseId: stored.canvasId, actorId, ...entry });
}
