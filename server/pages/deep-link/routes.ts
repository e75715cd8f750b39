import { deepLinkResponse } from '../../lti/deep-linking.ts';
import { UserError } from '../../system/user-error.ts';
import { leave, notFound, page } from '../shell/reply.ts';
import type { CourseContext, PageReply, Route } from '../shell/reply.ts';

const DEFAULT_TITLE = 'Conversations for you';
const LONGEST_TITLE = 255;
const HEIGHT = 720;

async function answerCanvas({ config, school, session, form }: CourseContext): Promise<PageReply> {
  if (!session.deepLink) throw notFound();
  const title = form.get('title')?.trim() ?? '';
  if (title.length > LONGEST_TITLE) {
    throw new UserError(`Canvas takes a title of at most ${LONGEST_TITLE} characters.`);
  }
  const embed = form.has('cancel') ? null : { title: title || DEFAULT_TITLE, height: HEIGHT };
  const { url, fields } = await deepLinkResponse(config, school, session.deepLink, embed);
  return leave(url, fields);
}

export const deepLinkRoutes: Route[] = [
  {
    method: 'get',
    path: '/deep-link',
    audience: 'editor',
    handle: () =>
      page('deep-link/index', {
        title: 'Add Class Connections here',
        defaultTitle: DEFAULT_TITLE,
        longestTitle: LONGEST_TITLE,
      }),
  },
  { method: 'post', path: '/deep-link', audience: 'editor', handle: answerCanvas },
];
