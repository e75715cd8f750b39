import { Router } from 'express';
import type { Request } from 'express';
import { MINUTE } from '../../course/time.ts';
import { localId, userOf } from '../world/world.ts';
import { isRegistered, isTrue, parametersOf } from './parameters.ts';
import { toCanvasJson } from './rest/json.ts';
import { SimRefusal } from './rest/refusal.ts';
import { randomSecret } from './school.ts';
import type { SimApiKey, SimSchool, Token } from './school.ts';
import { signedIn } from './session.ts';
import type { SignIn } from './session.ts';
import { renderBare } from './shell/render.ts';
import { authenticate, freshAccess, isAlive, issueToken } from './tokens.ts';

const CODE_LIFETIME = 10 * MINUTE;

interface SimConsent extends SignIn {
  scopes: string[] | null;
  redirectUri: string;
  expiresAt: number;
}

const oauthError = (status: number, error: string, description: string): SimRefusal =>
  new SimRefusal(status, { error, error_description: description });

/** The authorisation-code flow of Canvas's API keys. */
export function oauthRoutes(school: SimSchool): Router {
  const consents = new Map<string, SimConsent>();
  const router = Router();

  router.get('/login/oauth2/auth', async (req, res) => {
    const { scopes, error, back } = readRequest(school, req);
    // Only a browser is taken for whoever signed in last.
    const who = req.accepts('html') ? signedIn(school, req) : null;
    if (error) res.redirect(back(error));
    else if (!who) res.redirect(`/?next=${encodeURIComponent(req.originalUrl)}`);
    else if (school.apiKey.barredIds.includes(who.userId))
      res.redirect(back({ error: 'client_not_allowed_for_user' }));
    else {
      const user = userOf(school.world, who.userId);
      await renderBare(res, 'consent', { title: 'Authorize', user, scopes, url: req.originalUrl });
    }
  });

  router.post('/login/oauth2/auth', (req, res) => {
    const { scopes, redirectUri, error, back } = readRequest(school, req);
    const who = signedIn(school, req);
    if (error || !who || parametersOf(req).has('cancel')) {
      res.redirect(back(error ?? { error: 'access_denied' }));
      return;
    }
    const code = randomSecret();
    const expiresAt = school.world.clock.now() + CODE_LIFETIME;
    consents.set(code, { ...who, scopes, redirectUri, expiresAt });
    res.redirect(back({ code }));
  });

  router.post('/login/oauth2/token', (req, res) => {
    const form = parametersOf(req);
    const { clientId, secret } = school.apiKey;
    if (form.get('client_id') !== clientId || form.get('client_secret') !== secret) {
      throw oauthError(401, 'invalid_client', 'invalid client');
    }
    const refreshing = form.get('grant_type') === 'refresh_token';
    const reply = refreshing ? refresh(school, form) : redeem(school, consents, form);
    res.type('json').send(toCanvasJson(reply, req));
  });

  router.delete('/login/oauth2/token', (req, res) => {
    authenticate(school, req).revoked = true;
    res.json({});
  });
  return router;
}

interface AuthorisationRequest {
  scopes: string[] | null;
  redirectUri: string;
  error: Record<string, string> | null;
  back: (answer: Record<string, string>) => string;
}

function readRequest({ apiKey }: SimSchool, req: Request): AuthorisationRequest {
  const query = parametersOf(req);
  const redirectUri = query.get('redirect_uri') ?? '';
  if (query.get('client_id') !== apiKey.clientId) {
    throw oauthError(401, 'invalid_client', 'unknown client');
  }
  if (!isRegistered(redirectUri, apiKey.redirectUris)) {
    throw oauthError(400, 'invalid_request', 'redirect_uri does not match client settings');
  }
  const asked = (query.get('scope') ?? '').split(' ').filter(Boolean);
  return {
    scopes: apiKey.scopes && asked,
    redirectUri,
    error: errorFor(apiKey, asked, query.get('response_type')),
    back(answer) {
      const url = new URL(redirectUri);
      const values = { ...answer, state: query.get('state') ?? '' };
      for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
      return url.href;
    },
  };
}

function errorFor(
  { scopes, on }: SimApiKey,
  asked: string[],
  responseType: string | null,
): AuthorisationRequest['error'] {
  const missing = asked.filter((scope) => !scopes?.includes(scope));
  if (scopes && (asked.length === 0 || missing.length > 0)) {
    const list = new Intl.ListFormat('en').format(missing);
    return { error: 'invalid_scope', error_description: `Requested, but not granted: ${list}` };
  }
  if (!on) return { error: 'unauthorized_client' };
  return responseType === 'code' ? null : { error: 'unsupported_response_type' };
}

function redeem(
  school: SimSchool,
  consents: Map<string, SimConsent>,
  form: URLSearchParams,
): object {
  if (form.get('grant_type') !== 'authorization_code') {
    throw oauthError(400, 'unsupported_grant_type', 'The grant_type is not supported');
  }
  const code = form.get('code') ?? '';
  const consent = consents.get(code);
  consents.delete(code);
  if (
    !consent ||
    consent.expiresAt <= school.world.clock.now() ||
    consent.redirectUri !== form.get('redirect_uri')
  ) {
    throw oauthError(400, 'invalid_grant', 'authorization_code not found');
  }
  if (isTrue(form, 'replace_tokens')) {
    for (const token of school.tokens) token.revoked ||= token.userId === consent.userId;
  }
  const token = issueToken(school, consent.userId, consent.scopes);
  return {
    ...tokenJson(school, token),
    refresh_token: token.refreshToken,
    ...(consent.realUserId && { real_user: userJson(school, consent.realUserId) }),
  };
}

/** The refresh token is not rotated, and the access token before this one dies at once. */
function refresh(school: SimSchool, form: URLSearchParams): object {
  const token = school.tokens.find((each) => each.refreshToken === form.get('refresh_token'));
  if (!token || !isAlive(school, token)) {
    throw oauthError(400, 'invalid_grant', 'refresh_token not found');
  }
  school.counters.refreshes += 1;
  return tokenJson(school, Object.assign(token, freshAccess(school)));
}

function tokenJson(school: SimSchool, { accessToken, userId }: Token): object {
  return {
    access_token: accessToken,
    token_type: 'Bearer',
    expires_in: 3600,
    canvas_region: 'us-east-1',
    user: { ...userJson(school, userId), effective_locale: 'en', fake_student: false },
  };
}

function userJson({ world }: SimSchool, id: string): object {
  const globalId = id.length > 13 ? id : `7${String(localId(id)).padStart(13, '0')}`;
  return { id, name: userOf(world, id).name, global_id: globalId };
}
