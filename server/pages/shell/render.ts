import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import ejs from 'ejs';
import type { Request, Response } from 'express';
import helmet from 'helmet';
import { memo } from '../../course/memo.ts';
import type { Visitor } from './context.ts';
import type { CanvasStorage, DocumentLocals, SharedLocals } from './locals.ts';
import { onHost } from './places.ts';
import { page } from './reply.ts';
import type { PageReply } from './reply.ts';
import { ASSETS, VIEWS } from './assets.ts';

function visitorOf(response: object): Visitor | undefined {
  return (response as Response).locals.visitor;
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
        const visitor = visitorOf(response);
        return visitor ? canvasOrigins(visitor) : '';
      },
    ],
    // Before a launch is verified, its Canvas is unknown and the page holds nobody's data.
    frameAncestors: [
      (_request, response) => {
        const visitor = visitorOf(response);
        return visitor ? canvasOrigins(visitor) : '*';
      },
    ],
  },
});

const compiled = memo((_engine: typeof ejs, view: string) => {
  const filename = join(VIEWS, `${view}.ejs`);
  // `renderView` makes the locals, so EJS need not copy them.
  const options = { filename, compileDebug: false, unsafePrototypeLocals: true };
  return ejs.compile(readFileSync(filename, 'utf8'), options);
});

/** EJS's own `include` looks at the disk and copies the locals twice, and a page calls it often. */
function renderView(view: string, locals: object, more?: object): string {
  const include = (path: string, added?: object): string =>
    renderView(posix.resolve('/', view, '..', path), all, added);
  const all = { ...locals, ...more, include };
  return compiled(ejs, view)(all);
}

/** `allow` refuses every post of a read-only session, so no form offers one. Users' text has no `<`. */
function withPostsDisabled(html: string): string {
  return html.replace(/<form\b[^>]* method="post"[^]*?<\/form>/g, (form) =>
    form.replace(/<(button|input|select|textarea)\b/g, '<$1 disabled'),
  );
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

export function sendReply(request: Request, response: Response, reply: PageReply): void {
  const { visitor, entry } = response.locals;
  const { path, url } = entry ?? request;
  const shared: SharedLocals = {
    session: null,
    school: null,
    stored: null,
    ...visitor,
    path,
    canvasLink: (link) => onHost(link, visitor?.session.canvasOrigin),
  };
  const offered = visitor?.session.readOnly ? withPostsDisabled : String;
  switch (reply.kind) {
    case 'page': {
      const locals = { ...shared, ...reply.locals };
      const body = renderView(reply.view, locals);
      const content = renderView(reply.layout ?? 'layout', { ...locals, body });
      const frame: SharedLocals & Omit<DocumentLocals, 'content'> = {
        ...shared,
        title: reply.locals.title,
        lang: reply.locals.language?.tag ?? 'en',
        url,
        token: entry?.token,
        assets: ASSETS,
      };
      const html = renderView('shell/document', { ...frame, content });
      contentSecurityPolicy(request, response, () => undefined);
      steerHtmx(request, response);
      response.status(reply.status).send(offered(html));
      return;
    }
    case 'fragment':
      response
        .status(reply.status)
        .send(offered(renderView(reply.view, { ...shared, ...reply.locals })));
      return;
    case 'download':
      response.attachment(reply.filename).send(Buffer.from(reply.body));
      return;
    case 'json':
      response.json(reply.body);
      return;
    case 'redirect':
      response.redirect(303, reply.path);
      return;
    case 'leave':
      sendReply(request, response, relay(reply.url, reply.fields));
      return;
    case 'nothing':
      response.status(204).end();
  }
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
