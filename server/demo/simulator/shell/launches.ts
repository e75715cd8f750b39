import type { SimCourse } from '../../world/types.ts';
import type { LaunchOptions } from '../lti/launch.ts';
import type { FormPost } from '../lti/oidc.ts';
import { courseOf, placementOf, present, staffCourseOf } from './visit.ts';
import type { SimPages, Screen, SimVisit } from './visit.ts';

type Details = Omit<LaunchOptions, 'userId'>;

export function launchForm({ site, user, realUserId }: SimVisit, details: Details): FormPost {
  return site.beginLaunch({ userId: user.id, realUserId, ...details });
}

/** A page that is nothing but the tool, in its frame. */
export function toolScreen(
  visit: SimVisit,
  placement: string,
  course?: SimCourse,
  details: Details = {},
): Screen {
  const { label } = present(placementOf(visit.site, placement), 'tool');
  const form = launchForm(visit, { placement, courseId: course?.id, ...details });
  const view = details.phoneApp ? 'form-post' : 'tool';
  return { view, title: label, course, tab: placement, locals: { form } };
}

export const launchPages: SimPages = {
  'GET /courses/:courseId/external_tools/1': (visit) =>
    toolScreen(visit, 'course_navigation', courseOf(visit)),

  // The phone apps open the tool as a page of its own, with no Canvas around it.
  'GET /courses/:courseId/phone_app': (visit) =>
    toolScreen(visit, 'course_navigation', courseOf(visit), { phoneApp: true }),

  'GET /courses/:courseId/users/:studentId/tool': (visit) =>
    toolScreen(visit, 'student_context_card', staffCourseOf(visit), {
      studentId: String(visit.req.params.studentId),
    }),
};
