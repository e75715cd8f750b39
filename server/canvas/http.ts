import got, { RequestError } from 'got';
import type { OptionsOfTextResponseBody, Response } from 'got';
import { z } from 'zod';
import { SECOND } from '../course/time.ts';
import { CanvasError } from './errors.ts';

export type Reply = Response<string>;

/** A topic's entries come in one reply, at about 1 MB for 1,000 long posts. */
const LARGEST_REPLY_MB = 100;

/** With these the request never left, so even a message may be sent again. */
const NEVER_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);

const http = got.extend({
  headers: { accept: 'application/json+canvas-string-ids', 'user-agent': 'Kith (Canvas LTI tool)' },
  followRedirect: false,
  retry: { limit: 0 },
  throwHttpErrors: false,
  timeout: { request: 20 * SECOND },
});

/** Makes one request. Follows no redirect, so a credential reaches no other address. */
export async function send(url: URL, options: OptionsOfTextResponseBody): Promise<Reply> {
  const request = http(url, options);
  void request.on('downloadProgress', ({ transferred }) => {
    if (transferred > LARGEST_REPLY_MB * 1e6) request.cancel();
  });
  try {
    return await request;
  } catch (error) {
    options.signal?.throwIfAborted();
    if (request.isCanceled) throw new CanvasError('too-large', `over ${LARGEST_REPLY_MB} MB`);
    if (!(error instanceof RequestError)) throw error;
    // got's error holds the whole request, token included, so it is not kept as the cause.
    throw new CanvasError(NEVER_SENT.has(error.code) ? 'unreachable' : 'unavailable', error.code);
  }
}

export function isThrottled({ statusCode, body }: Reply): boolean {
  return statusCode === 429 || (statusCode === 403 && body.includes('Rate Limit Exceeded'));
}

/** Older versions answer 401 to a missing right too. Only a bad token brings a challenge. */
export function isTokenRejected({ statusCode, headers }: Reply): boolean {
  return statusCode === 401 && !!headers['www-authenticate'];
}

/** The reply's JSON. Throws the `CanvasError` that a failed reply stands for. */
export function jsonOf(reply: Reply, what: string): unknown {
  const { statusCode: status, body } = reply;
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
    return JSON.parse(body);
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
