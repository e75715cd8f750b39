import { Router } from 'express';
import { loadOtherCourses } from '../../actions/published/other-courses.ts';
import type { OtherCourse } from '../../actions/published/other-courses.ts';
import type { Unfinished } from '../../analysis/workload.ts';
import { counted } from '../../course/counted.ts';
import { launchUrl } from '../../lti/tool-config.ts';
import { datesFor } from '../format/dates.ts';
import { byName } from '../format/labels.ts';
import type { PageContext } from '../shell/context.ts';
import { allow } from '../shell/guards.ts';
import { fragment, nothing } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';

export interface OtherCourseLine {
  name: string;
  url: string;
  counts: string[];
  asOf: string;
}

async function showOtherCourses(context: PageContext): Promise<PageReply> {
  const others = await loadOtherCourses(context.school, context.session, context.now);
  if (others.length === 0) return nothing();
  const courses = others.map((other) => lineFor(context, other)).sort(byName);
  return fragment('other-courses/index', { courses });
}

function lineFor(context: PageContext, other: OtherCourse): OtherCourseLine {
  const { stored, unfinished, needAttention, waiting } = other;
  const { syncedAt = 0, timeZone = 'UTC' } = stored.generation ?? {};
  return {
    name: stored.name || `Course ${stored.canvasId}`,
    url: launchIn(context, stored.canvasId),
    counts: [
      ...(unfinished ? unfinishedInWords(unfinished) : []),
      `${counted(needAttention, 'needs', 'need')} attention`,
      `${counted(waiting, 'post')} waiting`,
    ],
    asOf: datesFor(context.session.timeZone ?? timeZone, timeZone, context.now).moment(syncedAt),
  };
}

function unfinishedInWords({ count, isRequired, isPartlyRead }: Unfinished): string[] {
  if (count === null) return isPartlyRead ? ['Discussion not read'] : [];
  const words = isRequired
    ? `${counted(count, 'owes', 'owe')} posts`
    : `${counted(count, 'has', 'have')} not posted`;
  return [isPartlyRead ? `${words}, of those read` : words];
}

/** A session is for one course, so Canvas must launch the other. It finds the install by address. */
function launchIn({ config, school, session }: PageContext, courseId: string): string {
  const query = new URLSearchParams({
    url: launchUrl(config),
    ...(school.clientId !== null && { client_id: school.clientId }),
    placement: 'course_navigation',
  });
  const course = `${session.canvasOrigin}/courses/${encodeURIComponent(courseId)}`;
  return `${course}/external_tools/retrieve?${query.toString()}`;
}

export const otherCoursesRoutes = Router().get(
  '/other-courses',
  allow('staff', { background: true }),
  serve(showOtherCourses),
);
