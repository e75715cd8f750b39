import { z } from 'zod';
import { httpRequest, LARGEST_REPLY_MB, NoReplyError } from '../system/http.ts';
import type { HttpReply, HttpRequest } from '../system/http.ts';
import { CanvasError } from './errors.ts';

/** Makes one request of Canvas. */
export async function send(url: URL, request: HttpRequest): Promise<HttpReply> {
  const headers = { accept: 'application/json+canvas-string-ids', ...request.headers };
  try {
    return await httpRequest(url, { ...request, headers });
  } catch (error) {
    if (!(error instanceof NoReplyError)) throw error;
    if (error.isTooLarge) throw new CanvasError('too-large', `over ${LARGEST_REPLY_MB} MB`);
    throw new CanvasError(error.wasNeverSent ? 'unreachable' : 'unavailable', error.code);
  }
}

export function isTimeout(error: unknown): boolean {
  return error instanceof CanvasError && error.detail === 'ETIMEDOUT';
}

export function isThrottled({ status, body }: HttpReply): boolean {
  return status === 429 || (status === 403 && body.includes('Rate Limit Exceeded'));
}

/** Older versions answer 401 to a missing right too. Only a bad token brings a challenge. */
export function isTokenRejected({ status, headers }: HttpReply): boolean {
  return status === 401 && !!headers['www-authenticate'];
}

/** The reply's JSON. Throws the `CanvasError` that a failed reply stands for. */
export function jsonOf(reply: HttpReply, what: string): unknown {
  const { status, body } = reply;
  const detail = `${what}: HTTP ${status}`;
  if (isThrottled(reply)) throw new CanvasError('throttled');
  if (isTokenRejected(reply)) throw new CanvasError('reconnect');
  if (status === 401 || status === 403) {
    throw new CanvasError(body.includes('Insufficient scopes') ? 'scope' : 'forbidden', detail);
  }
  if (status === 404) throw new CanvasError('missing', detail);
  if (status === 408 || status >= 500) throw new CanvasError('unavailable', detail);
  if (status >= 400) throw new CanvasError('rejected', detail);
  if (status >= 300) throw new CanvasError('moved', detail);
  try {
    return JSON.parse(body.toString());
  } catch {
    throw new CanvasError('unavailable', `${what}: not JSON`);
  }
}

export function parsed<T>(schema: z.ZodType<T>, json: unknown, what: string): T {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const field = z.core.toDotPath(result.error.issues[0]?.path ?? []);
  throw new CanvasError('unexpected', `${what}: ${field || 'the whole reply'}`);
}
