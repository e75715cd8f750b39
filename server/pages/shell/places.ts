// Addresses that keep a reader where they were: a form's `back`, and their own host of Canvas.
import { stringify } from 'node:querystring';
import type { ParsedUrlQuery } from 'node:querystring';
import type { PageContext } from './context.ts';

const OWN_PAGE = /^(\/[\w%-]+)+(\?[\w%&=+.,~!*'()-]*)?$/;
/** These ask a page to confirm what has just been done, which it should do once. */
const CONFIRMATIONS = ['sent', 'marked', 'reminded', 'saved', 'replaced'];

/** The page that is being drawn, with its search, sorting and so on. */
export function placeOf({ path, query }: Pick<PageContext, 'path' | 'query'>): string {
  const choices = Object.entries(query as ParsedUrlQuery).filter(
    ([name]) => !CONFIRMATIONS.includes(name),
  );
  return choices.length > 0 ? `${path}?${stringify(Object.fromEntries(choices))}` : path;
}

/** `back` if it is an address within Kith, or else the first page. */
export function backPath(back: string): string {
  return OWN_PAGE.test(back) ? back : '/this-week';
}

export function withQuery(place: string, more: Record<string, string>): string {
  return `${place}${place.includes('?') ? '&' : '?'}${stringify(more)}`;
}

/** The same page of Canvas on another of the school's hosts. */
export function onHost(link: string, origin: string | undefined): string {
  const url = URL.parse(link);
  return url && origin ? origin + url.pathname + url.search : link;
}
