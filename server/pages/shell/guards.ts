import express from 'express';
import type { Request, RequestHandler, Response, Router } from 'express';
import { sectionLimitFor } from '../../actions/access/section-limit.ts';
import { findCourse } from '../../store/courses.ts';
import { findSchool } from '../../store/schools.ts';
import { recallSession, resumeSession, startSession } from '../../store/sessions.ts';
import type { Session } from '../../store/sessions.ts';
import type { Config } from '../../system/config.ts';
import { PageError, notFound } from './reply.ts';
import type { PageReply, Route } from './reply.ts';
import { acceptForm, formOf, limitPeople, queryOf } from './limits.ts';
import { beginVisit, sendReply, visitOf } from './render.ts';
import type { Visitor } from './render.ts';

// Another site can make a browser send a cookie, but not a header. So no post can be forged.
const SESSION_HEADER = 'Kith-Session';

const MOST_REDIRECTS = 5;

/** The visit of a session whose school and course both still exist. */
export async function visitFor(session: Session): Promise<Visitor | null> {
  const { schoolId, courseKey } = session;
  const [school, course] = await Promise.all([
    findSchool(schoolId),
    courseKey === null ? null : findCourse(courseKey),
  ]);
  return school && (course || courseKey === null) ? { school, session, course } : null;
}

async function authenticate(route: Route, request: Request): Promise<Visitor> {
  const token = request.get(SESSION_HEADER);
  if (!token) {
    const advice = "Kith's pages open from Canvas. Go to your course and choose Class Connections.";
    throw new PageError(401, 'Open Kith from Canvas', advice);
  }
  const session = await (route.outlivesSession ? recallSession : resumeSession)(token);
  const visit = session && (await visitFor(session));
  if (visit) return visit;
  const advice = 'Copy anything that you have typed, then reload the Canvas page.';
  throw new PageError(401, 'Session ended', `Your session has ended. ${advice}`);
}

const WHOSE: Record<Route['audience'], string> = {
  staff: "the course's teachers and TAs",
  student: "the course's students",
  editor: "staff who are adding Kith to a page in Canvas's editor",
  admin: "the school's root admins, from the account's navigation",
};

function authorize(route: Route, session: Session): void {
  if (route.audience !== session.audience) {
    throw new PageError(403, 'Not your page', `This page is for ${WHOSE[route.audience]}.`);
  }
  if (route.method === 'post' && session.readOnly) {
    const mode = session.realUserId ? 'while you act as another user' : 'in Student View';
    throw new PageError(403, 'Read-only', `Nothing can be saved or sent ${mode}.`);
  }
}

async function answer(
  config: Config,
  route: Route,
  request: Request,
  visit: Visitor,
): Promise<PageReply> {
  const { school, session, course } = visit;
  authorize(route, session);
  const context = {
    config,
    school,
    session,
    now: Date.now(),
    path: request.path,
    params: request.params as Record<string, string>,
    query: queryOf(request),
    form: formOf(request),
  };
  if (route.audience === 'admin') return route.handle(context);
  if (!course) throw notFound();
  const sectionLimit = route.audience === 'staff' ? await sectionLimitFor(course, session) : [];
  if (route.wholeCourse && sectionLimit) {
    throw new PageError(403, 'Not your page', 'This page is for staff who see every section.');
  }
  return route.handle({ ...context, course, sectionLimit });
}

export interface GuardedPages {
  router: Router;
  /** Starts a session, and answers this very request with its first page. */
  enter: (request: Request, response: Response, visit: Visitor, path: string) => Promise<void>;
}

/** The only way to a route's handler. */
export function guardedPages(config: Config, routes: Route[]): GuardedPages {
  const router = express.Router();
  const limits = [limitPeople(), acceptForm('1mb')];
  const redirects = new WeakMap<Request, number>();

  function show(request: Request, response: Response, path: string): Promise<void> {
    const count = (redirects.get(request) ?? 0) + 1;
    if (count > MOST_REDIRECTS) throw new Error('The first page redirects without end.');
    redirects.set(request, count);
    Object.assign(request, { method: 'GET', url: path, body: undefined });
    return new Promise((resolve, reject) => {
      response.once('close', resolve);
      router(request, response, (error?: unknown) => {
        reject(error instanceof Error ? error : notFound());
      });
    });
  }

  for (const route of routes) {
    const identify: RequestHandler = async (request, response, next) => {
      beginVisit(response, visitOf(response) ?? (await authenticate(route, request)));
      next();
    };
    router[route.method](
      route.path,
      identify,
      limits,
      async (request: Request, response: Response) => {
        const visit = visitOf(response) as Visitor;
        const reply = await answer(config, route, request, visit);
        // A browser that has no token yet could not follow a redirect.
        if (reply.kind === 'redirect' && visit.token) await show(request, response, reply.path);
        else await sendReply(request, response, reply);
      },
    );
  }

  return {
    router,
    async enter(request, response, visit, path) {
      beginVisit(response, { ...visit, token: await startSession(visit.session) });
      await show(request, response, path);
    },
  };
}
