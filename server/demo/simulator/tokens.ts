import type { Request } from 'express';
import type { Id } from '../../course/record.ts';
import { HOUR } from '../../course/time.ts';
import { SimRefusal } from './rest/refusal.ts';
import { randomSecret } from './school.ts';
import type { SimSchool, Token } from './school.ts';

export function issueToken(school: SimSchool, userId: Id, scopes = school.apiKey.scopes): Token {
  const refreshToken = `7~${randomSecret()}`;
  const token = { userId, scopes, refreshToken, revoked: false, ...freshAccess(school) };
  school.tokens.push(token);
  return token;
}

export function freshAccess(school: SimSchool): Pick<Token, 'accessToken' | 'expiresAt'> {
  return { accessToken: `7~${randomSecret()}`, expiresAt: school.world.clock.now() + HOUR };
}

/** Taking a scope off the key, or turning enforcement on, kills the tokens made before. */
export function isAlive({ apiKey }: SimSchool, token: Token): boolean {
  const allowed = apiKey.scopes;
  const withinKey = !allowed || !!token.scopes?.every((scope) => allowed.includes(scope));
  return !token.revoked && withinKey;
}

export function bearerOf(req: Request): string | undefined {
  return /^Bearer (.+)$/.exec(req.headers.authorization ?? '')?.[1];
}

export function authenticate(school: SimSchool, req: Request): Token {
  const refuse = (message: string, extra = {}): SimRefusal =>
    new SimRefusal(
      401,
      { ...extra, errors: [{ message }] },
      { 'WWW-Authenticate': 'Bearer realm="canvas-lms"' },
    );
  const bearer = bearerOf(req);
  if (!bearer) throw refuse('user authorization required', { status: 'unauthenticated' });
  const token = school.tokens.find(({ accessToken }) => accessToken === bearer);
  if (token && !isAlive(school, token)) throw refuse('Revoked access token.');
  if (!token || !school.apiKey.on || token.expiresAt <= school.world.clock.now())
    throw refuse('Invalid access token.');
  return token;
}
