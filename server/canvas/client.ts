import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND } from '../course/time.ts';
import type { HttpReply } from '../system/http.ts';
import { Bucket } from './bucket.ts';
import { CanvasError, isCanvasError } from './errors.ts';
import type { CanvasErrorKind } from './errors.ts';
import { fitted } from './fitting.ts';
import { isTimeout, isTokenRejected, jsonOf, send } from './http.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import type { CanvasCall, Observer } from './observer.ts';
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
  /** At one read. */
  attempts?: number;
}

/** What could be read of a list. */
export interface SomeRows<T> {
  rows: T[];
  /** The rows that failed their schema, as Canvas sent them. */
  rejected: unknown[];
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
  /** The rows of every page. One that fails its schema fails the list. */
  list<T>(call: CanvasCall, row: z.ZodType<T>): Promise<T[]>;
  /** The same, where such a row is only set aside. */
  listSome<T>(call: CanvasCall, row: z.ZodType<T>): Promise<SomeRows<T>>;
  /** Parses a part of a reply. Undefined if it fails its schema. */
  fit<T>(route: RouteName, schema: z.ZodType<T>, json: unknown): T | undefined;
  /** Repeated only when Canvas has certainly not acted on it. */
  post(call: CanvasCall, body: object): Promise<void>;
  /** The same connection, whose requests also stop at `signal`. */
  until(signal: AbortSignal): CanvasClient;
  /** The same connection, which also tells `observer` what it meets. */
  observedBy(observer: Observer): CanvasClient;
}

const ATTEMPTS = 8;
/** Waiting is slow, so a request gives up after this many timeouts, and a route after this many in a row. */
const MOST_TIMEOUTS = { request: 3, route: 10 };
const MOST_PAGES = 2000;
const RETRIED: Record<'GET' | 'POST', CanvasErrorKind[]> = {
  GET: ['throttled', 'unreachable', 'unavailable'],
  POST: ['throttled'],
};

const anyRows = z.array(z.unknown());

interface Connection extends Required<Omit<ClientOptions, 'signal' | 'tokens'>> {
  bucket: Bucket;
  token: SharedToken;
  timeoutsInARow: Map<RouteName, number>;
}

export function createCanvasClient({ signal, tokens, ...options }: ClientOptions): CanvasClient {
  const defaults = { timeout: 60 * SECOND, retryDelay: SECOND / 2, attempts: ATTEMPTS };
  const connection = {
    ...defaults,
    ...options,
    bucket: new Bucket(),
    token: new SharedToken(tokens),
    timeoutsInARow: new Map<RouteName, number>(),
  };
  return clientOn(connection, signal ? [signal] : [], []);
}

function clientOn(
  connection: Connection,
  signals: AbortSignal[],
  observers: Observer[],
): CanvasClient {
  const signal = AbortSignal.any(signals);
  setMaxListeners(0, signal);
  const urlOf = (call: CanvasCall): URL => new URL(pathOf(call), connection.origin);

  const fit: CanvasClient['fit'] = (route, schema, json) =>
    fitted(schema, json, (misfit) => {
      for (const { onMisfit } of observers) onMisfit?.({ route, ...misfit });
    });

  function valueOf<T>(reply: HttpReply, { route }: CanvasCall, schema: z.ZodType<T>): T {
    const value = fit(route, schema, jsonOf(reply, route));
    if (value === undefined) throw new CanvasError('unexpected', route);
    return value;
  }

  async function observed<T>(
    call: CanvasCall,
    { url = urlOf(call), json }: { url?: URL; json?: object },
    take: (reply: HttpReply) => T,
  ): Promise<T> {
    let reply: HttpReply | null = null;
    const tell = (failure: CanvasErrorKind | null): void => {
      for (const { onOutcome } of observers) onOutcome?.({ call, failure, reply });
    };
    const result = await request(connection, signal, { ...call, url, json }, (last) =>
      take((reply = last)),
    ).catch((error: unknown) => {
      if (error instanceof CanvasError) tell(error.kind);
      throw error;
    });
    tell(null);
    return result;
  }

  async function pages<T>(call: CanvasCall, page: z.ZodType<T>): Promise<T[]> {
    const url = urlOf({ ...call, query: { ...call.query, per_page: '100' } });
    const bodies: T[] = [];
    for (;;) {
      const nextQuery = await observed(call, { url }, (reply) => {
        bodies.push(valueOf(reply, call, page));
        const next = nextQueryOf(reply, url);
        if (next === url.search) throw new CanvasError('unexpected', `${call.route}: paging`);
        if (next !== undefined && bodies.length >= MOST_PAGES)
          throw new CanvasError('too-large', `${call.route}: over ${MOST_PAGES} pages`);
        return next;
      });
      if (nextQuery === undefined) return bodies;
      url.search = nextQuery;
    }
  }

  async function listSome<T>(call: CanvasCall, row: z.ZodType<T>): Promise<SomeRows<T>> {
    const some: SomeRows<T> = { rows: [], rejected: [] };
    // Each row is parsed as its page comes, so that the fields which Kith ignores can be freed.
    const page = anyRows.transform((rows) => {
      for (const json of rows) {
        const value = fit(call.route, row, json);
        if (value === undefined) some.rejected.push(json);
        else some.rows.push(value);
      }
      return null;
    });
    await pages(call, page);
    return some;
  }

  return {
    pages,
    listSome,
    fit,
    list: async (call, row) => {
      const { rows, rejected } = await listSome(call, row);
      if (rejected.length > 0) throw new CanvasError('unexpected', call.route);
      return rows;
    },
    get: (call, schema) => observed(call, {}, (reply) => valueOf(reply, call, schema)),
    getIfChanged: (call, schema, known) =>
      observed(call, {}, (reply) => {
        const mark = markOfContent(reply.body);
        return mark === known ? 'unchanged' : { value: valueOf(reply, call, schema), mark };
      }),
    post: (call, json) =>
      observed(call, { json }, (reply) => {
        jsonOf(reply, call.route);
      }),
    until: (other) => clientOn(connection, [...signals, other], observers),
    observedBy: (other) => clientOn(connection, signals, [...observers, other]),
  };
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
export function nextQueryOf({ headers }: Pick<HttpReply, 'headers'>, url: URL): string | undefined {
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
  const { bucket, token, timeout, retryDelay, attempts, timeoutsInARow } = connection;
  const { method } = ROUTES[route];
  const rejected = new Set<string>();
  let timeouts = 0;
  const hasHung = (): boolean =>
    timeouts >= MOST_TIMEOUTS.request || (timeoutsInARow.get(route) ?? 0) >= MOST_TIMEOUTS.route;
  const countTimeout = (error: unknown): never => {
    if (isTimeout(error)) {
      timeouts++;
      timeoutsInARow.set(route, (timeoutsInARow.get(route) ?? 0) + 1);
    }
    throw error;
  };
  const attemptOnce = async (): Promise<HttpReply> => {
    if (hasHung()) throw new CanvasError('unavailable', `${route}: no answer`);
    const bearer = await token.get();
    const headers = { authorization: `Bearer ${bearer}` };
    const reply = await send(url, { method, headers, json, signal, timeout }).catch(countTimeout);
    timeoutsInARow.delete(route);
    // The token is renewed once: if its successor is rejected too, the grant is dead.
    if (isTokenRejected(reply) && rejected.add(bearer).size === 1) token.reject(bearer);
    return reply;
  };

  for (let attempt = 1; ; attempt++) {
    try {
      const reply = await bucket.run(attemptOnce, signal);
      if (isTokenRejected(reply) && rejected.size === 1 && attempt < attempts) continue;
      return take(reply);
    } catch (error) {
      if (!isCanvasError(error, ...RETRIED[method]) || attempt >= attempts || hasHung())
        throw error;
      await sleep(retryDelay * 2 ** (attempt - 1) * (0.75 + Math.random() / 2), undefined, {
        signal,
      });
    }
  }
}
