import express from 'express';
import type { Router } from 'express';
import { acceptConsent, connect, consents } from '../../actions/connection/connect.ts';
import { CanvasError } from '../../canvas/errors.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { PageError, page } from '../shell/reply.ts';
import { visitFor } from '../shell/guards.ts';
import type { GuardedPages } from '../shell/guards.ts';
import { queryOf } from '../shell/limits.ts';
import { sendReply } from '../shell/render.ts';

function whyDeclined(error: string | null): UserError {
  if (error === 'access_denied') {
    return new UserError('You chose not to authorize Kith, so it can read nothing as you.');
  }
  return new CanvasError(error === 'invalid_scope' ? 'scope' : 'key');
}

/** Where Canvas's consent page sends the frame back to. The old page and its token are gone. */
export function consentRoutes(config: Config, pages: GuardedPages): Router {
  return express.Router().get('/oauth/callback', async (request, response) => {
    const query = queryOf(request);
    const consent = await consents.redeem(query.get('state') ?? '');
    const visit = consent && (await visitFor(consent.session));
    if (!consent || !visit?.course) {
      const advice = 'This step has been used or has expired. Open Kith from Canvas again.';
      throw new PageError(400, 'Not connected', advice);
    }
    const { school, session, course } = visit;
    try {
      const code = query.get('code');
      if (!code) throw whyDeclined(query.get('error'));
      await acceptConsent(config, school, consent, code);
      if (consent.syncs && !(await connect(config, school, course, session.userId))) {
        throw new CanvasError('scope');
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // `state` has been in an address, so it starts no session unless Canvas vouched for its bearer.
      const courseUrl = `${session.canvasOrigin}/courses/${course.canvasId}`;
      const locals = {
        title: 'Not connected',
        message: error.message,
        courseUrl,
        hasDraft: !consent.syncs,
      };
      return sendReply(request, response, page('connect/declined', locals, 422));
    }
    await pages.enter(request, response, (await visitFor(session)) ?? visit, consent.path);
  });
}
