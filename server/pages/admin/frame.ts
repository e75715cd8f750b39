import { page } from '../shell/reply.ts';
import type { PageContext, PageReply } from '../shell/reply.ts';
import { datesFor } from '../format/dates.ts';

const TABS = [
  { path: '/admin', label: 'Courses' },
  { path: '/admin/privacy', label: 'Privacy' },
  { path: '/admin/records', label: 'Export and erase' },
  { path: '/admin/audit', label: 'Audit log' },
  { path: '/admin/api-key', label: 'API key' },
];

export const PAGE_SIZE = 100;

export function adminPage(
  { session, now }: PageContext,
  view: string,
  title: string,
  locals: object,
): PageReply {
  const zone = session.timeZone ?? 'UTC';
  return page(`admin/${view}`, { title, tabs: TABS, dates: datesFor(zone, zone, now), ...locals });
}

/** How many rows the pages before this one hold. */
export function rowsToSkip(query: URLSearchParams): number {
  const skip = Number(query.get('skip'));
  return Number.isSafeInteger(skip) && skip > 0 ? skip : 0;
}
