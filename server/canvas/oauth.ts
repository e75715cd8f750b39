import { z } from 'zod';
import type { Id } from '../course/record.ts';
import { SECOND } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { CanvasError, isCanvasError } from './errors.ts';
import { id, orElse } from './fields.ts';
import { jsonOf, parsed, send } from './http.ts';

/** A school's API developer key, and the Canvas that issued it. */
export interface ApiKey {
  origin: string;
  clientId: string;
  clientSecret: string;
}

export interface AccessToken {
  accessToken: string;
  /** Null when Canvas gives no expiry. */
  expiresAt: Time | null;
}

export interface OAuthGrant extends AccessToken {
  refreshToken: string;
  /** Every form of the grantor's id. A launch may name them by the local or the global one. */
  userIds: Id[];
  /** Granted under "Act as user", or by the Test Student. */
  masquerading: boolean;
}

const TOKEN_PATH = '/login/oauth2/token';

const tokenReply = z.object({ access_token: z.string(), expires_in: orElse(z.number(), null) });

const grantReply = tokenReply.extend({
  refresh_token: z.string(),
  user: z.object({
    // This route ignores the request for string ids. An id past 2^53 is the global one anyway.
    id: id.nullable().catch(null),
    global_id: id.optional(),
    fake_student: z.boolean().optional(),
  }),
  real_user: z.unknown().optional(),
});

/** Canvas's consent page. */
export function authorizeUrl(
  key: Omit<ApiKey, 'clientSecret'>,
  request: { redirectUri: string; state: string; scopes: string[] },
): string {
  const url = new URL('/login/oauth2/auth', key.origin);
  url.search = new URLSearchParams({
    client_id: key.clientId,
    response_type: 'code',
    redirect_uri: request.redirectUri,
    state: request.state,
    scope: request.scopes.join(' '),
  }).toString();
  return url.href;
}

/** A code works once, so this is never retried. */
export async function exchangeCode(
  key: ApiKey,
  { code, redirectUri }: { code: string; redirectUri: string },
): Promise<OAuthGrant> {
  const form = { grant_type: 'authorization_code', code, redirect_uri: redirectUri };
  const reply = parsed(grantReply, await requestToken(key, form), 'token');
  return {
    ...accessTokenOf(reply),
    refreshToken: reply.refresh_token,
    userIds: [...new Set([reply.user.id ?? [], reply.user.global_id ?? []].flat())],
    masquerading: !!reply.real_user || !!reply.user.fake_student,
  };
}

/** The previous access token dies at once. The refresh token stays the same. */
export async function refreshAccessToken(key: ApiKey, refreshToken: string): Promise<AccessToken> {
  const json = await requestToken(key, {
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
  });
  return accessTokenOf(parsed(tokenReply, json, 'token'));
}

/** Ends the whole grant. False if Canvas did not accept the token, which may only have expired. */
export async function revokeToken(origin: string, accessToken: string): Promise<boolean> {
  const headers = { authorization: `Bearer ${accessToken}` };
  try {
    jsonOf(await send(new URL(TOKEN_PATH, origin), { method: 'DELETE', headers }), 'token');
    return true;
  } catch (error) {
    if (isCanvasError(error, 'reconnect')) return false;
    throw error;
  }
}

async function requestToken(key: ApiKey, fields: Record<string, string>): Promise<unknown> {
  const form = { ...fields, client_id: key.clientId, client_secret: key.clientSecret };
  const reply = await send(new URL(TOKEN_PATH, key.origin), { method: 'POST', form });
  if (!reply.ok && reply.body.includes('invalid_client')) throw new CanvasError('key');
  if (reply.status === 400) throw new CanvasError('reconnect');
  return jsonOf(reply, 'token');
}

function accessTokenOf(reply: z.infer<typeof tokenReply>): AccessToken {
  const expiresAt = reply.expires_in === null ? null : Date.now() + reply.expires_in * SECOND;
  return { accessToken: reply.access_token, expiresAt };
}
