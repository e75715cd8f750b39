import { randomUUID } from 'node:crypto';
import type { NextFunction, Request, Response } from 'express';
import { LaunchError } from '../../lti/launch-error.ts';
import type { LaunchFault } from '../../lti/launch-error.ts';
import { launchUrl } from '../../lti/tool-config.ts';
import { relaunchOf } from '../../lti/unverified.ts';
import type { Relaunch } from '../../lti/unverified.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { PageError, page } from './reply.ts';
import { launches } from './monitoring.ts';
import { sendReply } from './render.ts';

const HEADINGS: Partial<Record<LaunchFault, [number, string]>> = {
  role: [403, 'Kith could not open'],
  permission: [403, 'Kith could not open'],
  setup: [403, 'Finish setting up Kith'],
  unconnected: [403, 'Not ready yet'],
  unconfirmed: [403, 'Not ready yet'],
};

function refusalFor(error: unknown): PageError {
  if (error instanceof PageError) return error;
  if (error instanceof LaunchError) {
    launches.inc({ outcome: error.fault });
    log.warn({ fault: error.fault }, 'launch refused');
    const [status, title] = HEADINGS[error.fault] ?? [400, 'Kith could not open'];
    return new PageError(status, title, error.message);
  }
  if (error instanceof UserError) return new PageError(422, 'That did not work', error.message);

  // Express and its body reader mark the faults of a request with a status.
  const { status = 500 } = error as { status?: number };
  if (status === 413)
    return new PageError(413, 'Too large', 'That is more than Kith takes at once.');
  if (status < 500)
    return new PageError(status, 'Bad request', 'Kith could not read that request.');

  const reference = randomUUID().slice(0, 8);
  log.error({ err: error, reference }, 'request failed');
  const advice = `Try again. If it keeps happening, give your admin this reference: ${reference}.`;
  return new PageError(
    500,
    'Something went wrong',
    `Kith ran into a problem of its own. ${advice}`,
  );
}

/** After Back, a browser may restore Kith's frame, which has no token, and drop Canvas's new launch. */
function reopeningOf({ app, path }: Request): Relaunch {
  return {
    url: launchUrl(app.locals.config),
    placement: path.startsWith('/admin') ? 'account_navigation' : 'course_navigation',
    launchType: 'same_window',
    display: 'in_nav_context',
  };
}

/** Answers with a page. Under htmx, `session.js` shows the header instead and keeps the old page. */
export function showFailure(
  error: unknown,
  request: Request,
  response: Response,
  next: NextFunction,
): void {
  if (response.headersSent) {
    next(error);
    return;
  }
  const { status, title, message } = refusalFor(error);
  response.set('Kith-Notice', new URLSearchParams({ text: message.slice(0, 400) }).toString());
  const fault = error instanceof LaunchError ? error.fault : null;
  const { id_token: token } = (request.body ?? {}) as Record<string, unknown>;
  const relaunch = fault && relaunchOf(request.app.locals.config, token);
  // Whoever reads a page with Kith in it has not asked for Kith, and has made no mistake.
  if (relaunch && !relaunch.placement && (fault === 'role' || fault === 'anonymous')) {
    sendReply(request, response, page('shell/not-for-you', { title: 'Class Connections' }));
    return;
  }
  const steps = error instanceof LaunchError ? error.steps : [];
  const reopening = status === 401 ? reopeningOf(request) : null;
  const locals = {
    title,
    message,
    steps,
    status,
    relaunch: fault === 'browser' ? relaunch : reopening,
  };
  sendReply(request, response, page('shell/failure', locals, status));
}
