import { SECOND } from '../course/time.ts';
import { CanvasError } from './errors.ts';
import { isThrottled, send } from './http.ts';
import { authorizeUrl } from './oauth.ts';
import type { ApiKey } from './oauth.ts';

export type KeyState =
  { fault: null | 'id' | 'redirect' | 'off' | 'unknown' } | { fault: 'scopes'; missing: string[] };

/**
 * Begins a consent with nobody logged in. Canvas checks the key's id, redirect URI, scopes and
 * state, in that order, before it asks for a login. The token route checks only the secret.
 */
export async function probeApiKey(
  key: ApiKey,
  request: { redirectUri: string; scopes: string[] },
): Promise<KeyState> {
  const url = new URL(authorizeUrl(key, { ...request, state: 'check' }));
  const reply = await send(url, { timeout: 10 * SECOND });
  const { status, headers, body } = reply;
  if (status >= 500 || isThrottled(reply))
    throw new CanvasError('unavailable', `consent: HTTP ${status}`);
  if (body.includes('invalid_client')) return { fault: 'id' };
  if (status >= 400) return { fault: status === 400 ? 'redirect' : 'unknown' };

  const answer = URL.parse(String(headers.location), url.href)?.searchParams;
  const error = answer?.get('error');
  if (error === 'unauthorized_client') return { fault: 'off' };
  if (error !== 'invalid_scope') return { fault: error ? 'unknown' : null };
  return {
    fault: 'scopes',
    missing: scopesNamedIn(answer?.get('error_description'), request.scopes),
  };
}

/** Canvas's `invalid_scope` lists in a sentence the scopes that the key lacks. */
export function scopesNamedIn(description: string | null | undefined, asked: string[]): string[] {
  const named = new Set(description?.split(/[\s,]+/));
  return asked.filter((scope) => named.has(scope));
}
