import { join } from 'node:path';
import ejs from 'ejs';
import type { Request, Response } from 'express';
import helmet from 'helmet';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Session } from '../../store/sessions.ts';
import { page } from './reply.ts';
import type { PageReply } from './reply.ts';
import { ASSETS, VIEWS } from './assets.ts';

/** Whom a request comes from. */
export interface Visitor {
  school: School;
  session: Session;
  course: StoredCourse | null;
  /** Only on the first page after a launch, which hands it to the browser. */
  token?: string;
}

const visits = new WeakMap<object, Visitor>();

export function beginVisit(response: Response, visit: Visitor): void {
  visits.set(response, visit);
}

export function visitOf(response: object): Visitor | undefined {
  return visits.get(response);
}

function canvasOrigins({ school, session }: Visitor): string {
  return [...new Set([school.canvasUrl, session.canvasOrigin])].join(' ');
}

const contentSecurityPolicy = helmet.contentSecurityPolicy({
  useDefaults: false,
  directives: {
    defaultSrc: ["'none'"],
    baseUri: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'", 'data:'],
    connectSrc: ["'self'"],
    formAction: [
      "'self'",
      (_request, response) => {
        const visit = visitOf(response);
        return visit ? canvasOrigins(visit) : '';
      },
    ],
    // Before a launch is verified, its Canvas is unknown and the page holds nobody's data.
    frameAncestors: [
      (_request, response) => {
        const visit = visitOf(response);
        return visit ? canvasOrigins(visit) : '*';
      },
    ],
  },
});

function renderView(view: string, locals: object): Promise<string> {
  return ejs.renderFile(join(VIEWS, `${view}.ejs`), { ...locals }, { root: VIEWS, cache: true });
}

/** Tells htmx that this is a whole page, whatever asked for it, and whether Back should stop here. */
function steerHtmx(request: Request, response: Response): void {
  if (!request.get('HX-Request')) return;
  const isUnforeseen = request.get('HX-Request-Type') === 'partial';
  if (isUnforeseen) response.set({ 'HX-Retarget': 'body', 'HX-Reswap': 'innerHTML' });
  if (!isUnforeseen && !request.get('HX-Boosted')) return;
  const shown = URL.parse(request.get('HX-Current-URL') ?? '');
  const isShown = shown && shown.pathname + shown.search === request.url;
  response.set('HX-Push-Url', request.method === 'GET' && !isShown ? request.url : 'false');
}

export async function sendReply(request: Request, response: Response, reply: PageReply): Promise<void> {
  const visit = visitOf(response);
  const shared = { session: null, school: null, course: null, ...visit, path: request.path };
  switch (reply.kind) {
    case 'page': {
      const locals = { ...shared, ...reply.locals };
      const body = await renderView(reply.view, locals);
      const content = await renderView('layout', { ...locals, body });
      const frame = { ...shared, title: reply.locals.title, url: request.url, assets: ASSETS };
      const html = await renderView('shell/document', { ...frame, content });
      contentSecurityPolicy(request, response, () => undefined);
      steerHtmx(request, response);
      response.status(reply.status).send(html);
      return;
    }
    case 'fragment':
      response
        .status(reply.status)
        .send(await renderView(reply.view, { ...shared, ...reply.locals }));
      return;
    case 'download':
      response.attachment(reply.filename).send(Buffer.from(reply.body));
      return;
    case 'redirect':
      response.redirect(303, reply.path);
      return;
    case 'leave':
      return sendReply(request, response, relay(reply.url, reply.fields));
    case 'nothing':
      response.status(204).end();
  }
}

/** What `relay.js` does with Canvas's storage before it sends the form. */
export interface CanvasStorage {
  subject: 'lti.put_data' | 'lti.get_data';
  frame: string;
  origins: string[];
  key: string;
  value?: string;
}

/** A page that passes the browser on: to `url`, or by posting `fields` to it. */
export function relay(
  url: string,
  fields: Record<string, string> | null,
  storage?: CanvasStorage,
): PageReply {
  const { origin, pathname, searchParams } = new URL(url);
  const form = fields
    ? { method: 'post', action: url, fields: Object.entries(fields) }
    : { method: 'get', action: origin + pathname, fields: [...searchParams] };
  return page('shell/relay', { title: 'One moment', ...form, storage });
}
