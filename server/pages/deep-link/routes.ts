import { Router } from 'express';
import { z } from 'zod';
import { sectionLimitFor } from '../../actions/access/section-limit.ts';
import { loadClass } from '../../actions/published/load.ts';
import { referenceTo } from '../../actions/student/embedded.ts';
import type { Topic } from '../../course/record.ts';
import { deepLinkResponse } from '../../lti/deep-linking.ts';
import type { Embed } from '../../lti/deep-linking.ts';
import { UserError } from '../../system/user-error.ts';
import { discussionsIn } from '../discussions/grid.ts';
import { scopeOf } from '../scope/scope.ts';
import type { CourseContext } from '../shell/context.ts';
import { parse, present, text, typed } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { leave, notFound, page } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';

const DEFAULT_TITLE = 'Conversations for you';
const LONGEST_TITLE = 255;
const HEIGHTS = { page: 720, discussion: 480 };
/** The choice for a discussion that Kith has not read, which goes by its title. */
const UNLISTED = 'unlisted';

const embedForm = z.object({
  title: typed.pipe(
    z.string().max(LONGEST_TITLE, `Canvas takes a title of at most ${LONGEST_TITLE} characters.`),
  ),
  discussion: text,
  cancel: present,
});

/** Drafts too, except for staff who are held to some sections: a title can belong to another. */
async function promptsOf({ stored, session }: CourseContext): Promise<Topic[]> {
  const published = await loadClass(stored);
  if (!published) return [];
  const limit = session.role === 'designer' ? null : await sectionLimitFor(stored, session);
  if (limit) return discussionsIn(scopeOf(published, limit)).map(({ root }) => root);
  return published.course.topics.filter(
    ({ kind, group, anonymous }) => kind === 'prompt' && !group && !anonymous,
  );
}

async function embedFor(context: CourseContext): Promise<Embed | null> {
  const { title, discussion, cancel } = parse(embedForm, context.form);
  if (cancel) return null;
  if (discussion === '')
    return { title: title || DEFAULT_TITLE, height: HEIGHTS.page, discussion: null };
  if (discussion === UNLISTED && [DEFAULT_TITLE, ''].includes(title))
    throw new UserError('Under Title, type the discussion’s title as it will be in Canvas.');
  const topic =
    discussion === UNLISTED
      ? { id: '', title, text: '' }
      : (await promptsOf(context)).find(({ id }) => id === discussion);
  if (!topic) throw new UserError('That discussion is no longer in this course. Choose another.');
  return {
    title: title || DEFAULT_TITLE,
    height: HEIGHTS.discussion,
    discussion: referenceTo(topic),
  };
}

async function answerCanvas(context: CourseContext): Promise<PageReply> {
  const { config, school, session } = context;
  if (!session.deepLink) throw notFound();
  const { url, fields } = await deepLinkResponse(
    config,
    school,
    session.deepLink,
    await embedFor(context),
  );
  return leave(url, fields);
}

export const deepLinkPage = inCourse(async (context) =>
  page('deep-link/index', {
    title: 'Add Class Connections here',
    defaultTitle: DEFAULT_TITLE,
    longestTitle: LONGEST_TITLE,
    prompts: (await promptsOf(context)).map(({ id, title }) => ({ id, title })),
    unlisted: UNLISTED,
  }),
);

/** A prompt may be on a projector, so its embed shows staff nobody's name. */
export function embedNoticePage(): PageReply {
  return page('deep-link/notice', { title: 'Class Connections' });
}

export const deepLinkRoutes = Router()
  .get('/embedded', allow('staff'), serve(embedNoticePage))
  .get('/deep-link', allow('editor'), serve(deepLinkPage))
  .post('/deep-link', allow('editor'), serve(inCourse(answerCanvas)));
