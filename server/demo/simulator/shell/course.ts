import { sort } from 'd3-array';
import { isMember, isStaff, limitedSectionIds } from '../../world/access.ts';
import type { Page, SimCourse } from '../../world/types.ts';
import { userOf } from '../../world/world.ts';
import { parameter } from '../parameters.ts';
import { launchForm } from './launches.ts';
import { localPath, ROLE_NAMES, signInPath } from './sign-in.ts';
import { courseOf, placementOf, present, staffCourseOf } from './visit.ts';
import type { SimPages, SimVisit } from './visit.ts';

export const coursePages: SimPages = {
  'GET /courses'({ site, user }) {
    const course = site.world.courses.find((each) => isMember(each, user.id));
    return `/courses/${present(course, 'course').id}`;
  },

  'GET /courses/:courseId': (visit) => `/courses/${courseOf(visit).id}/discussion_topics`,

  'GET /courses/:courseId/users'(visit) {
    const course = courseOf(visit);
    const own = limitedSectionIds(course, visit.user.id);
    const rows = [...course.enrolments.values()]
      .flat()
      .filter(({ state, role }) => state === 'active' && role !== 'test-student')
      .filter(({ sectionId }) => own?.includes(sectionId) ?? true)
      .map(({ userId, role, sectionId, visits }) => ({
        ...userOf(course.world, userId),
        role: ROLE_NAMES[role],
        section: course.sections.find(({ id }) => id === sectionId)?.name,
        lastSeenAt: visits.at(-1),
        hasCard: role === 'student' && isStaff(course, visit.user.id),
      }));
    const card = rows.find(({ id, hasCard }) => hasCard && id === parameter(visit.req, 'card'));
    const locals = { people: sort(rows, ({ name }) => name), card, signInPath };
    return { view: 'people', title: 'People', course, tab: 'people', locals };
  },

  'GET /courses/:courseId/pages'(visit) {
    const course = courseOf(visit);
    const pages = course.pages.filter(({ group, published }) => !group && published);
    return { view: 'pages', title: 'Pages', course, tab: 'pages', locals: { pages } };
  },

  'GET /courses/:courseId/pages/:pageId'(visit) {
    const course = courseOf(visit);
    const page = pageOf(visit, course);
    const embeds = page.embeds.map((embed) => ({
      ...embed,
      form: launchForm(visit, { courseId: course.id, embed }),
    }));
    return { view: 'page', title: page.title, course, tab: 'pages', locals: { page, embeds } };
  },

  'GET /courses/:courseId/pages/:pageId/edit'(visit) {
    const course = staffCourseOf(visit);
    const page = pageOf(visit, course);
    const placement = 'editor_button';
    const inserting = parameter(visit.req, 'tool') && placementOf(visit.site, placement, course);
    const form =
      inserting && launchForm(visit, { placement, courseId: course.id, pageId: page.id });
    const title = `Edit ${page.title}`;
    return { view: 'editor', title, course, tab: 'pages', locals: { page, form } };
  },

  'POST /courses/:courseId/pages/:pageId/edit'(visit) {
    const course = staffCourseOf(visit);
    const page = pageOf(visit, course);
    page.text = parameter(visit.req, 'text');
    page.revisions.push({ editorId: visit.user.id, at: course.world.clock.now() });
    return `/courses/${course.id}/pages/${page.id}`;
  },

  'GET /conversations'({ site, user }) {
    const conversations = site.world.conversations
      .filter(({ participantIds }) => participantIds.includes(user.id))
      .reverse();
    return { view: 'inbox', title: 'Inbox', tab: 'inbox', locals: { conversations } };
  },

  'POST /profile/contrast'({ req, user }) {
    user.highContrast = !user.highContrast;
    return localPath(parameter(req, 'next')) ?? '/';
  },
};

function pageOf({ req }: SimVisit, course: SimCourse): Page {
  return present(
    course.pages.find(({ id }) => id === req.params.pageId),
    'page',
  );
}
