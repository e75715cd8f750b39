import type { Launch } from '../../lti/claims.ts';
import { showApiKey } from '../admin/api-key.ts';
import { showCourses } from '../admin/courses.ts';
import { connectPage } from '../connect/routes.ts';
import { deepLinkPage, embedNoticePage } from '../deep-link/routes.ts';
import { designerPage } from '../discussions/routes.ts';
import { profilePath } from '../format/person.ts';
import { profilePage } from '../profile/routes.ts';
import type { Visitor } from '../shell/context.ts';
import type { FirstPage } from '../shell/serve.ts';
import { firstStudentPage } from '../student/routes.ts';
import { thisWeekPage } from '../this-week/routes.ts';

/** Each is a page that its audience's guard would allow. */
export function firstPageFor(
  { school, session, stored }: Visitor,
  {
    cardStudentId: studentId,
    discussion,
  }: Partial<Pick<Launch, 'cardStudentId' | 'discussion'>> = {},
): FirstPage {
  switch (session.audience) {
    case 'staff':
      if (session.unconfirmed || !stored?.connection || !stored.generation?.scoredAt) {
        return { url: '/connect', handle: connectPage };
      }
      if (discussion) return { url: '/embedded', handle: embedNoticePage };
      return studentId
        ? { url: profilePath(studentId), handle: profilePage, params: { id: studentId } }
        : { url: '/this-week', handle: thisWeekPage };
    case 'student':
      return discussion
        ? {
            url: `/student/discussions/${discussion}`,
            handle: firstStudentPage,
            params: { reference: discussion },
          }
        : { url: '/student', handle: firstStudentPage };
    case 'designer':
      return { url: '/designer', handle: designerPage };
    case 'editor':
      return { url: '/deep-link', handle: deepLinkPage };
    case 'admin':
      return school.apiKey
        ? { url: '/admin', handle: showCourses }
        : { url: '/admin/api-key', handle: showApiKey };
  }
}
