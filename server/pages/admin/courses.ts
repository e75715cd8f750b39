import { z } from 'zod';
import { syncHealth } from '../../actions/sync/health.ts';
import { listCourses } from '../../store/courses.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, typed } from '../shell/fields.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage, PAGE_SIZE, rowsToSkip } from './frame.ts';

const coursesQuery = z.object({ search: typed, skip: rowsToSkip });

export async function showCourses(context: PageContext): Promise<PageReply> {
  const { school, query, now } = context;
  const all = (await listCourses(school.id))
    .map((stored) => ({ ...stored, health: syncHealth(stored, now) }))
    .sort((a, b) => Number(b.health.isFault) - Number(a.health.isFault));
  const { search, skip } = parse(coursesQuery, query);
  const matching = all.filter(
    ({ name, canvasId }) =>
      canvasId === search || name.toLowerCase().includes(search.toLowerCase()),
  );
  const next = skip + PAGE_SIZE;
  return adminPage(context, 'admin/courses', {
    title: 'Courses',
    total: all.length,
    faults: all.filter(({ health }) => health.isFault).length,
    search,
    courses: matching.slice(skip, next),
    more:
      next < matching.length
        ? `/admin?${new URLSearchParams({ search, skip: String(next) }).toString()}`
        : null,
  });
}
