import { bisector } from 'd3-array';
import type { ApiCall } from './call.ts';
import { notFound } from './refusal.ts';

/** Canvas leaves out links that would make the header longer. */
const LONGEST_LINK = 6 * 1024;

function perPage({ query, school }: ApiCall): number {
  return Math.min(Math.max(Number(query.get('per_page')) || 10, 1), school.behaviour.maxPerPage);
}

function setLinks(call: ApiCall, pages: Record<string, string | number | false>): void {
  const links = Object.entries(pages).flatMap(([relation, page]) => {
    if (page === false) return [];
    const url = new URL(call.req.originalUrl, call.school.url);
    url.searchParams.set('page', String(page));
    url.searchParams.set('per_page', String(perPage(call)));
    return `<${url.href}>; rel="${relation}"`;
  });
  const all = links.join(',');
  const next = links.filter((link) => link.endsWith('"next"'));
  call.res.set('Link', all.length <= LONGEST_LINK ? all : (next[0] ?? links[0]));
}

export function numberedPage<T>(call: ApiCall, rows: T[]): T[] {
  const size = perPage(call);
  const current = Math.max(Number(call.query.get('page')) || 1, 1);
  const last = Math.max(Math.ceil(rows.length / size), 1);
  const [next, prev] = [current < last && current + 1, current > 1 && current - 1];
  setLinks(call, { current, next, prev, first: 1, last });
  return rows.slice((current - 1) * size, current * size);
}

/** The rows must be in the order of their keys. There is no `last` link. */
export function bookmarkPage<T>(call: ApiCall, rows: T[], keyOf: (row: T) => string): T[] {
  const current = call.query.get('page') ?? 'first';
  const bookmark = /^bookmark:([\w-]+)$/.exec(current)?.[1];
  if (bookmark === undefined && !['first', '1'].includes(current)) throw notFound();
  const after = Buffer.from(bookmark ?? '', 'base64url').toString();
  const from = bisector(keyOf).right(rows, after);
  const page = rows.slice(from, from + perPage(call));
  const end = from + page.length < rows.length ? page.at(-1) : undefined;
  const next = end !== undefined && `bookmark:${Buffer.from(keyOf(end)).toString('base64url')}`;
  setLinks(call, { current, next, first: 'first' });
  return page;
}

/** Makes ids sort as numbers inside a key. */
export function padded(id: string): string {
  return id.padStart(20, '0');
}
