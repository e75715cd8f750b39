import type { SimCourse } from '../../world/types.ts';
import type { LaunchOptions } from '../lti/launch.ts';
import type { FormPost } from '../lti/oidc.ts';
import { parameter } from '../parameters.ts';
import { courseOf, Denial, placementOf, present, staffCourseOf } from './visit.ts';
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
  const { label } = present(placementOf(visit.site, placement, course), 'tool');
  const form = launchForm(visit, { placement, courseId: course?.id, ...details });
  const view = details.phoneApp ? 'form-post' : 'tool';
  return { view, title: label, course, tab: placement, locals: { form } };
}

/** Where `requestFullWindowLaunch` leads. Canvas knows only the address and the placement by then. */
export function relaunchScreen(visit: SimVisit, course?: SimCourse): Screen {
  const [url, placement] = [parameter(visit.req, 'url'), parameter(visit.req, 'placement')];
  const { title } = present(visit.site.tool, 'tool');
  if (placement) present(placementOf(visit.site, placement, course), 'tool');
  if (!course !== (placement === 'account_navigation')) throw new Denial('Not in this context.');
  const from = URL.parse(url)?.searchParams.get('platform_redirect_url') ?? '';
  const details = placement
    ? { placement, url, pageId: /\/pages\/(\d+)/.exec(from)?.[1] }
    : { embed: { title, url, custom: {}, height: 0 } };
  const form = launchForm(visit, { courseId: course?.id, ...details });
  const isBare = parameter(visit.req, 'display') === 'borderless';
  return { view: isBare ? 'form-post' : 'tool', title, course, isBare, locals: { form } };
}

export const launchPages: SimPages = {
  'GET /courses/:courseId/external_tools/retrieve': (visit) =>
    relaunchScreen(visit, courseOf(visit)),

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
