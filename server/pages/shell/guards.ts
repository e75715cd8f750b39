import type { RequestHandler } from 'express';
import { sectionLimitFor } from '../../actions/access/section-limit.ts';
import { recallSession, resumeSession } from '../../store/sessions.ts';
import type { PageAudience } from '../../store/sessions.ts';
import { visitorFor } from './context.ts';
import { acceptForm, limitPeople } from './limits.ts';
import { PageError } from './reply.ts';

// Another site can make a browser send a cookie, but not a header. So no post can be forged.
const SESSION_HEADER = 'Kith-Session';

export interface RouteAccess {
  audience: PageAudience;
  /** Refuses staff who are limited to some sections. */
  wholeCourse?: boolean;
  /** Accepts a session that has ended. Only for a route that saves a draft and shows nothing. */
  outlivesSession?: boolean;
  /** For what a page asks by itself, which must not keep its session alive. */
  background?: boolean;
  /** Accepts staff whose user id Canvas has yet to bear out. Only for the way to its consent page. */
  unconfirmed?: boolean;
}

const WHOSE: Record<PageAudience, string> = {
  staff: "the course's teachers and TAs",
  student: "the course's students",
  designer: "the course's designers",
  editor: "staff who are adding Kith to a page in Canvas's editor",
  admin: "the school's root admins, from the account's navigation",
};

function authenticate({ outlivesSession, background }: RouteAccess): RequestHandler {
  return async (request, response, next) => {
    const token = request.get(SESSION_HEADER);
    if (!token) {
      const advice =
        "Kith's pages open from Canvas. Go to your course and choose Class Connections.";
      throw new PageError(401, 'Open Kith from Canvas', advice);
    }
    const session = await (outlivesSession
      ? recallSession(token)
      : resumeSession(token, { renew: !background }));
    const visitor = session && (await visitorFor(session));
    if (!visitor) {
      const advice = 'Reload the Canvas page. A message or note that you were typing is kept.';
      throw new PageError(401, 'Session ended', `Your session has ended. ${advice}`);
    }
    response.locals.visitor = visitor;
    next();
  };
}

function authorize({ audience, wholeCourse, unconfirmed }: RouteAccess): RequestHandler {
  return async (request, response, next) => {
    const { session, stored } = response.locals.visitor ?? {};
    if (session?.audience !== audience) {
      throw new PageError(403, 'Not your page', `This page is for ${WHOSE[audience]}.`);
    }
    if (session.unconfirmed && !unconfirmed) {
      const advice = 'Canvas has yet to confirm who you are. Reload the Canvas page to go on.';
      throw new PageError(403, 'Not confirmed yet', advice);
    }
    // Whatever changes something is a post.
    if (request.method === 'POST' && session.readOnly) {
      const mode = session.realUserId ? 'while you act as another user' : 'in Student View';
      throw new PageError(403, 'Read-only', `Nothing can be saved or sent ${mode}.`);
    }
    if (wholeCourse && (!stored || (await sectionLimitFor(stored, session)))) {
      throw new PageError(403, 'Not your page', 'This page is for staff who see every section.');
    }
    next();
  };
}

const limits = [limitPeople(), acceptForm('1mb')];

/**
 * The middleware that comes first in every route behind a launch. It carries its `access`, by which
 * the tests try each route as each role.
 */
export function allow(
  audience: PageAudience,
  options: Omit<RouteAccess, 'audience'> = {},
): RequestHandler[] {
  const access = { audience, ...options };
  return [Object.assign(authenticate(access), { access }), ...limits, authorize(access)];
}
