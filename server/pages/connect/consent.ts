import { Router } from 'express';
import { z } from 'zod';
import { acceptConsent, askConsent, connect, consents } from '../../actions/connection/connect.ts';
import type { Consent } from '../../actions/connection/connect.ts';
import { scopesNamedIn } from '../../canvas/api-key.ts';
import { CanvasError } from '../../canvas/errors.ts';
import { essentialScopes } from '../../canvas/scopes.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { firstPageFor } from '../launch/first-page.ts';
import { messagePage } from '../messages/routes.ts';
import { visitorFor } from '../shell/context.ts';
import { optional, parse, text } from '../shell/fields.ts';
import { sendReply } from '../shell/render.ts';
import { PageError, page } from '../shell/reply.ts';
import { enter } from '../shell/serve.ts';

function whyDeclined(error: string | null): UserError {
  if (error === 'access_denied') {
    return new UserError('You chose not to authorize Kith, so it can read nothing as you.');
  }
  if (error === 'client_not_allowed_for_user') {
    return new UserError(
      'Canvas does not let your account authorize Kith. Ask your Canvas admin, or a colleague who teaches the course.',
    );
  }
  if (error === 'unauthorized_client') return new CanvasError('key', 'it is OFF');
  return new CanvasError('key');
}

/** What the key lacks, and a consent that does without it, if Kith can. */
async function adviseOnScopes(
  config: Config,
  school: School,
  consent: Consent,
  description: string | null,
): Promise<{ scopes: string[]; meanwhileUrl: string | null }> {
  const essential = essentialScopes(school.switches);
  const isOptional = (scope: string): boolean => !essential.includes(scope);
  const named = scopesNamedIn(description, consent.scopes);
  // Where Canvas names none, the likeliest cause is a key made for an earlier Kith.
  const suspects = [named, consent.scopes.filter(isOptional)];
  const scopes = suspects.find((list) => list.length > 0) ?? consent.scopes;
  if (!scopes.every(isOptional)) return { scopes, meanwhileUrl: null };
  const rest = consent.scopes.filter((scope) => !scopes.includes(scope));
  return { scopes, meanwhileUrl: await askConsent(config, school, consent, rest) };
}

const callbackQuery = z.object({
  state: text,
  code: optional,
  error: optional,
  error_description: optional,
});

/** Where Canvas's consent page sends the frame back to. The old page and its token are gone. */
export const consentRoutes = Router().get('/oauth/callback', async (request, response) => {
  const { config } = request.app.locals;
  const query = parse(callbackQuery, request.query);
  const consent = await consents.redeem(query.state);
  const visitor = consent && (await visitorFor(consent.session));
  if (!consent || !visitor?.stored) {
    const advice = 'This step has been used or has expired. Open Kith from Canvas again.';
    throw new PageError(400, 'Not connected', advice);
  }
  const { school, stored } = visitor;
  const session = { ...visitor.session, unconfirmed: false };
  const courseUrl = `${session.canvasOrigin}/courses/${stored.canvasId}`;
  const hasDraft = consent.path.startsWith('/messages');
  if (query.error === 'invalid_scope') {
    const advice = await adviseOnScopes(config, school, consent, query.error_description);
    const locals = { title: "Kith's API key lacks a scope", ...advice };
    sendReply(request, response, page('connect/old-key', { ...locals, courseUrl, hasDraft }, 422));
    return;
  }
  try {
    if (!query.code) throw whyDeclined(query.error);
    await acceptConsent(config, school, stored, consent, query.code);
    if (consent.syncs && !(await connect(config, school, stored, session, consent.scopes))) {
      throw new CanvasError('scope');
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // `state` has been in an address, so it starts no session unless Canvas vouched for its bearer.
    const locals = {
      title: 'Not connected',
      message: error.message,
      courseUrl,
      hasDraft,
    };
    sendReply(request, response, page('connect/declined', locals, 422));
    return;
  }
  const connected = (await visitorFor(session)) ?? visitor;
  const first = hasDraft ? { url: consent.path, handle: messagePage } : firstPageFor(connected);
  await enter(request, response, connected, first);
});
