import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { Id } from '../course/record.ts';
import { SECOND } from '../course/time.ts';
import type { HttpReply } from '../system/http.ts';
import { Bucket } from './bucket.ts';
import { CanvasError, isCanvasError } from './errors.ts';
import type { CanvasErrorKind } from './errors.ts';
import { isTokenRejected, jsonOf, parsed, send } from './http.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import { ROUTES } from './scopes.ts';
import type { RouteName } from './scopes.ts';
import { SharedToken } from './shared-token.ts';
import type { Tokens } from './shared-token.ts';

export interface ClientOptions {
  origin: string;
  tokens: Tokens;
  signal?: AbortSignal;
  /** Milliseconds allowed for one request. */
  timeout?: number;
  /** Milliseconds before the first retry. Each later wait is twice as long. */
  retryDelay?: number;
}

export interface CanvasCall {
  route: RouteName;
  /** Fill the route's placeholders, in order. */
  ids?: Id[];
  query?: Record<string, string | string[]>;
}

export interface CanvasClient {
  get<T>(call: CanvasCall, schema: z.ZodType<T>): Promise<T>;
  /** Does not parse a reply that has the `known` mark. */
  getIfChanged<T>(
    call: CanvasCall,
    schema: z.ZodType<T>,
    known: Mark | undefined,
  ): Promise<{ value: T; mark: Mark } | 'unchanged'>;
  /** The body of every page. */
  pages<T>(call: CanvasCall, page: z.ZodType<T>): Promise<T[]>;
  /** The rows of every page. */
  list<T>(call: CanvasCall, row: z.ZodType<T>): Promise<T[]>;
  /** Repeated only when Canvas has certainly not acted on it. */
  post(call: CanvasCall, body: object): Promise<void>;
  /** The same connection, whose requests also stop at `signal`. */
  until(signal: AbortSignal): CanvasClient;
}

const ATTEMPTS = 8;
const MOST_PAGES = 2000;
const RETRIED: Record<'GET' | 'POST', CanvasErrorKind[]> = {
  GET: ['throttled', 'unreachable', 'unavailable'],
  POST: ['throttled'],
};

interface Connection extends Required<Omit<ClientOptions, 'signal' | 'tokens'>> {
  bucket: Bucket;
  token: SharedToken;
}

export function createCanvasClient({ signal, tokens, ...options }: ClientOptions): CanvasClient {
  const defaults = { timeout: 60 * SECOND, retryDelay: SECOND / 2 };
  const connection = {
    ...defaults,
    ...options,
    bucket: new Bucket(),
    token: new SharedToken(tokens),
  };
  return clientOn(connection, signal ? [signal] : []);
}

function clientOn(connection: Connection, signals: AbortSignal[]): CanvasClient {
  const signal = AbortSignal.any(signals);
  setMaxListeners(0, signal);
  const urlOf = (call: CanvasCall): URL => new URL(pathOf(call), connection.origin);

  async function pages<T>(call: CanvasCall, page: z.ZodType<T>): Promise<T[]> {
    const url = urlOf({ ...call, query: { ...call.query, per_page: '100' } });
    const bodies: T[] = [];
    while (bodies.length < MOST_PAGES) {
      const nextQuery = await request(connection, signal, { ...call, url }, (reply) => {
        bodies.push(valueOf(reply, call, page));
        return nextQueryOf(reply, url);
      });
      if (nextQuery === undefined) return bodies;
      if (nextQuery === url.search) throw new CanvasError('unexpected', `${call.route}: paging`);
      url.search = nextQuery;
    }
    throw new CanvasError('too-large', `${call.route}: over ${MOST_PAGES} pages`);
  }

  return {
    pages,
    list: async (call, row) => (await pages(call, z.array(row))).flat(),
    get: (call, schema) =>
      request(connection, signal, { ...call, url: urlOf(call) }, (reply) =>
        valueOf(reply, call, schema),
      ),
    getIfChanged: (call, schema, known) =>
      request(connection, signal, { ...call, url: urlOf(call) }, (reply) => {
        const mark = markOfContent(reply.body);
        return mark === known ? 'unchanged' : { value: valueOf(reply, call, schema), mark };
      }),
    post: (call, json) =>
      request(connection, signal, { ...call, url: urlOf(call), json }, (reply) => {
        jsonOf(reply, call.route);
      }),
    until: (other) => clientOn(connection, [...signals, other]),
  };
}

function valueOf<T>(reply: HttpReply, { route }: CanvasCall, schema: z.ZodType<T>): T {
  return parsed(schema, jsonOf(reply, route), route);
}

function pathOf({ route, ids = [], query = {} }: CanvasCall): string {
  const unused = [...ids];
  const path = ROUTES[route].path.replace(/:\w+/g, () => encodeURIComponent(unused.shift() ?? ''));
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (typeof value === 'string') search.append(name, value);
    else for (const item of value) search.append(`${name}[]`, item);
  }
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

/** Only the query of a next link is used, so no link can lead the token anywhere else. */
function nextQueryOf({ headers }: HttpReply, url: URL): string | undefined {
  if (!headers.link) return undefined;
  const links = [...String(headers.link).matchAll(/<([^<>]*)>([^<]*)/g)];
  const next = links.find(([, , parameters = '']) => /;\s*rel="?next\b/.test(parameters))?.[1];
  if (links.length === 0 || !URL.canParse(next ?? '', url.href))
    throw new CanvasError('unexpected', 'Link header');
  return next === undefined ? undefined : new URL(next, url).search;
}

/** `take` makes the result from a reply. When it finds that Canvas failed, the request is repeated. */
async function request<T>(
  connection: Connection,
  signal: AbortSignal,
  { route, url, json }: { route: RouteName; url: URL; json?: object },
  take: (reply: HttpReply) => T,
): Promise<T> {
  const { bucket, token, timeout, retryDelay } = connection;
  const { method } = ROUTES[route];
  const rejected = new Set<string>();
  const attemptOnce = async (): Promise<HttpReply> => {
    const bearer = await token.get();
    const headers = { authorization: `Bearer ${bearer}` };
    const reply = await send(url, { method, headers, json, signal, timeout });
    // The token is renewed once: if its successor is rejected too, the grant is dead.
    if (isTokenRejected(reply) && rejected.add(bearer).size === 1) token.reject(bearer);
    return reply;
  };

  for (let attempt = 1; ; attempt++) {
    try {
      const reply = await bucket.run(attemptOnce, signal);
      if (isTokenRejected(reply) && rejected.size === 1 && attempt < ATTEMPTS) continue;
      return take(reply);
    } catch (error) {
      if (!isCanvasError(error, ...RETRIED[method]) || attempt >= ATTEMPTS) throw error;
      await sleep(retryDelay * 2 ** (attempt - 1) * (0.75 + Math.random() / 2), undefined, {
        signal,
      });
    }
  }
}
