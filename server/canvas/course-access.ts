import { z } from 'zod';
import type { Gap } from '../course/record.ts';
import { dates, isPublished } from './course-details.ts';
import type { CourseDetails } from './course-details.ts';
import { unlessUnread } from './errors.ts';
import { orElse } from './fields.ts';
import { gapFor, gapsFrom } from './gaps.ts';
import type { Sync } from './reading.ts';
import type { Opening } from './source.ts';

/** When students whose enrolment and section set no dates may take part in the course at all. */
export interface CourseAccess extends Opening {
  published: boolean;
}

export const termReply = dates.extend({
  overrides: orElse(z.object({ StudentEnrollment: orElse(dates, null) }), null),
});

interface AccessReading {
  access: CourseAccess;
  term?: Opening;
  gaps: Gap[];
}

export async function readAccess(sync: Sync, details: CourseDetails): Promise<AccessReading> {
  const { term, gaps } = details.restrict_enrollments_to_course_dates
    ? { term: undefined, gaps: [] }
    : await readTerm(sync, details);
  const binding = details.restrict_enrollments_to_course_dates ? details : details.term;
  const opening = term ?? { opensAt: binding?.start_at ?? null, closesAt: binding?.end_at ?? null };
  return { access: { published: isPublished(details), ...opening }, term, gaps };
}

/** A term can have separate dates for students, which only its own route tells. */
async function readTerm(
  sync: Sync,
  { root_account_id: accountId, enrollment_term_id: termId }: CourseDetails,
): Promise<Omit<AccessReading, 'access'>> {
  const { client, previous, depth, faults } = sync;
  const known = previous?.memory.term;
  if (depth === 'active') return { term: known, gaps: gapsFrom(previous, ['term']) };
  if (accountId === null || termId === null) return { gaps: [] };
  const reply = await unlessUnread(
    client.get({ route: 'term', ids: [accountId, termId] }, termReply),
  );
  if (reply) {
    const own = reply.overrides?.StudentEnrollment;
    const term = {
      opensAt: own?.start_at ?? reply.start_at,
      closesAt: own?.end_at ?? reply.end_at,
    };
    return { term, gaps: [] };
  }
  if (!faults.routes.has('term')) return { gaps: [] };
  const [what, effect] = ["the term's dates for students", 'a change to them may be missed'];
  return { term: known, gaps: [gapFor(sync, { source: 'term', routes: ['term'], what, effect })] };
}
