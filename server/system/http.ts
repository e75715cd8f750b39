import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { EnvHttpProxyAgent } from 'undici';
import type { Dispatcher } from 'undici';

export interface HttpRequest {
  method?: Dispatcher.HttpMethod;
  headers?: Record<string, string>;
  json?: object;
  form?: Record<string, string>;
  /** Milliseconds for the whole exchange. */
  timeout?: number;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  ok: boolean;
  headers: Dispatcher.ResponseData['headers'];
  body: Buffer;
}

/** No whole reply came. It holds only a code, such as ECONNREFUSED, and nothing of the request. */
export class NoReplyError extends Error {
  override name = 'NoReplyError';
  readonly code: string;

  constructor(code: string) {
    super(code);
    this.code = code;
  }

  get isTooLarge(): boolean {
    return ['UND_ERR_RES_EXCEEDED_MAX_SIZE', 'ERR_BUFFER_TOO_LARGE'].includes(this.code);
  }

  /** The request never left, so even a message may be sent again. */
  get wasNeverSent(): boolean {
    return /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_(CONNECT_TIMEOUT|PRX_\w+)|PROXY_\d+)$/.test(
      this.code,
    );
  }
}

/** A topic's entries come in one reply, at about 1 MB for 1,000 long posts. */
export const LARGEST_REPLY_MB = 100;
const maxOutputLength = LARGEST_REPLY_MB * 1e6;

// Made at first use, once the settings have been checked.
let agent: Dispatcher | undefined;
const unpack = promisify(gunzip);

/** Makes one request. Follows no redirect, so a credential reaches no other address. */
export async function httpRequest(
  url: URL | string,
  { timeout = 20_000, signal, ...request }: HttpRequest = {},
): Promise<HttpReply> {
  signal?.throwIfAborted();
  // On Node 20, `AbortSignal.any` keeps every signal made from one that lives on.
  const stop = new AbortController();
  const abort = (): void => {
    stop.abort();
  };
  const timer = setTimeout(abort, timeout);
  signal?.addEventListener('abort', abort);
  try {
    return await exchange(new URL(url), request, stop.signal);
  } catch (error) {
    signal?.throwIfAborted();
    throw new NoReplyError(stop.signal.aborted ? 'ETIMEDOUT' : codeOf(error as Error));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** For a library that takes its own `fetch`, and only gets. */
export async function httpFetch(
  url: string,
  { signal }: { signal: AbortSignal },
): Promise<Response> {
  const { status, ok, body } = await httpRequest(url, { signal });
  return new Response(ok ? body.toString() : null, { status });
}

function codeOf({ code, name, message }: NodeJS.ErrnoException): string {
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1];
  return proxyStatus ? `PROXY_${proxyStatus}` : (code ?? name);
}

async function exchange(
  { origin, pathname, search }: URL,
  { method = 'GET', headers: own, json, form }: HttpRequest,
  signal: AbortSignal,
): Promise<HttpReply> {
  // Follows HTTPS_PROXY and NO_PROXY. Plain HTTP is only ever spoken to this machine.
  agent ??= new EnvHttpProxyAgent({ httpProxy: '', maxResponseSize: maxOutputLength });
  const { statusCode, headers, body } = await agent.request({
    origin,
    path: pathname + search,
    method,
    signal,
    headers: {
      'user-agent': 'Kith (Canvas LTI tool)',
      'accept-encoding': 'gzip',
      ...(json && { 'content-type': 'application/json' }),
      ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
      ...own,
    },
    body: form ? new URLSearchParams(form).toString() : json && JSON.stringify(json),
  });
  const sent = Buffer.from(await body.arrayBuffer());
  const isPacked = headers['content-encoding'] === 'gzip' && sent.length > 0;
  return {
    status: statusCode,
    ok: statusCode >= 200 && statusCode < 300,
    headers,
    body: isPacked ? await unpack(sent, { maxOutputLength }) : sent,
  };
}
