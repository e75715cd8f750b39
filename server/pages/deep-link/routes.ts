import { Router } from 'express';
import { z } from 'zod';
import { deepLinkResponse } from '../../lti/deep-linking.ts';
import type { CourseContext } from '../shell/context.ts';
import { parse, present, typed } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { leave, notFound, page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';

const DEFAULT_TITLE = 'Conversations for you';
const LONGEST_TITLE = 255;
const HEIGHT = 720;

const embedForm = z.object({
  title: typed.pipe(
    z.string().max(LONGEST_TITLE, `Canvas takes a title of at most ${LONGEST_TITLE} characters.`),
  ),
  cancel: present,
});

async function answerCanvas({ config, school, session, form }: CourseContext): Promise<PageReply> {
  if (!session.deepLink) throw notFound();
  const { title, cancel } = parse(embedForm, form);
  const embed = cancel ? null : { title: title || DEFAULT_TITLE, height: HEIGHT };
  const { url, fields } = await deepLinkResponse(config, school, session.deepLink, embed);
  return leave(url, fields);
}

export function deepLinkPage(): PageReply {
  return page('deep-link/index', {
    title: 'Add Class Connections here',
    defaultTitle: DEFAULT_TITLE,
    longestTitle: LONGEST_TITLE,
  });
}

export const deepLinkRoutes = Router()
  .get('/deep-link', allow('editor'), serve(deepLinkPage))
  .post('/deep-link', allow('editor'), serve(inCourse(answerCanvas)));
