import { parse as parseQuery } from 'node:querystring';
import type { Request, RequestHandler, Response } from 'express';
import { sectionLimitFor } from '../../actions/access/section-limit.ts';
import { startSession } from '../../store/sessions.ts';
import type { CourseContext, PageContext, Visitor } from './context.ts';
import { sendReply } from './render.ts';
import { notFound, page } from './reply.ts';
import type { PageReply } from './reply.ts';

export type PageHandler<Context = PageContext> = (
  context: Context,
) => PageReply | Promise<PageReply>;

/** Ends a route: calls the handler for the visitor whom `allow` let in, and sends its reply. */
export function serve(handle: PageHandler): RequestHandler {
  return async (request, response) => {
    const { visitor } = response.locals;
    if (!visitor) throw new Error(`The route of ${request.path} has no guard.`);
    const reply = await handle({
      ...visitor,
      config: request.app.locals.config,
      now: Date.now(),
      path: request.path,
      params: request.params as PageContext['params'],
      query: request.query,
      form: request.body,
    });
    sendReply(request, response, reply);
  };
}

/** For a handler that works within the launch's course. */
export function inCourse(handle: PageHandler<CourseContext>): PageHandler {
  return async (context) => {
    const { stored, session } = context;
    if (!stored) throw notFound();
    const sectionLimit = session.audience === 'staff' ? await sectionLimitFor(stored, session) : [];
    return handle({ ...context, stored, sectionLimit });
  };
}

export interface FirstPage {
  url: string;
  handle: PageHandler;
  params?: PageContext['params'];
}

/** Starts a session, and answers with its first page: a browser with no token can follow no redirect. */
export async function enter(
  request: Request,
  response: Response,
  visitor: Visitor,
  { url, handle, params = {} }: FirstPage,
): Promise<void> {
  response.locals.visitor = visitor;
  const [path = url, search = ''] = url.split('?');
  const token = await startSession(visitor.session);
  response.locals.entry = { token, url, path };
  const { config } = request.app.locals;
  const asked = { path, params, query: parseQuery(search), form: {} };
  const reply = await handle({ ...visitor, config, now: Date.now(), ...asked });
  sendReply(
    request,
    response,
    reply.kind === 'redirect'
      ? page('shell/onward', { title: 'One moment', to: reply.path })
      : reply,
  );
}
