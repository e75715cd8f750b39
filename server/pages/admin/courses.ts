import { syncHealth } from '../../actions/sync/health.ts';
import { listCourses } from '../../store/courses.ts';
import type { PageContext, PageReply } from '../shell/reply.ts';
import { adminPage, PAGE_SIZE, rowsToSkip } from './frame.ts';

export async function showCourses(context: PageContext): Promise<PageReply> {
  const { school, query, now } = context;
  const all = (await listCourses(school.id))
    .map((stored) => ({ ...stored, health: syncHealth(stored, now) }))
    .sort((a, b) => Number(b.health.isFault) - Number(a.health.isFault));
  const search = query.get('search')?.trim() ?? '';
  const matching = all.filter(
    ({ name, canvasId }) =>
      canvasId === search || name.toLowerCase().includes(search.toLowerCase()),
  );
  const skip = rowsToSkip(query);
  const next = skip + PAGE_SIZE;
  return adminPage(context, 'courses', 'Courses', {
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
