import { z } from 'zod';
import { findCourse } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { datesFor } from '../format/dates.ts';
import type { DateFormats } from '../format/dates.ts';
import type { PageContext } from '../shell/context.ts';
import { text } from '../shell/fields.ts';
import { notFound } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import type { AdminPages } from '../templates.ts';
import type { AdminLocals } from './locals.ts';

const TABS = [
  { path: '/admin', label: 'Courses' },
  { path: '/admin/participation', label: 'Participation' },
  { path: '/admin/check', label: 'Course check' },
  { path: '/admin/privacy', label: 'Privacy' },
  { path: '/admin/records', label: 'Export and erase' },
  { path: '/admin/audit', label: 'Audit log' },
  { path: '/admin/api-key', label: 'API key' },
];

export const PAGE_SIZE = 100;

export function adminDates({ session, now }: PageContext): DateFormats {
  const zone = session.timeZone ?? 'UTC';
  return datesFor(zone, zone, now);
}

export function adminPage<View extends keyof AdminPages>(
  context: PageContext,
  view: View,
  locals: AdminPages[View],
): PageReply {
  const frame: AdminLocals = { tabs: TABS, dates: adminDates(context) };
  return { kind: 'page', view, locals: { ...frame, ...locals }, status: 200 };
}

/** How many rows the pages before this one hold. */
export const rowsToSkip = text.transform(Number).pipe(z.int().positive().catch(0));

/** Another school's course is refused as one that does not exist. */
export async function schoolCourse(schoolId: string, key: string): Promise<StoredCourse> {
  const stored = await findCourse(key);
  if (stored?.schoolId !== schoolId) throw notFound('Kith holds no such course.');
  return stored;
}
