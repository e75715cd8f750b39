import { z } from 'zod';
import { schoolHealth } from '../../actions/sync/health.ts';
import { findCourse } from '../../store/courses.ts';
import { requestWork } from '../../store/work.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text, typed } from '../shell/fields.ts';
import { notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminDates, adminPage, PAGE_SIZE, rowsToSkip } from './frame.ts';

const coursesQuery = z.object({ search: typed, skip: rowsToSkip });

export async function showCourses(context: PageContext): Promise<PageReply> {
  const { config, school, query, now } = context;
  const dates = adminDates(context);
  const { hasWorker, courses } = await schoolHealth(config, school.id, now, (at) => dates.day(at));
  const { search, skip } = parse(coursesQuery, query);
  const matching = courses.filter(
    ({ name, canvasId }) =>
      canvasId === search || name.toLowerCase().includes(search.toLowerCase()),
  );
  const next = skip + PAGE_SIZE;
  return adminPage(context, 'admin/courses', {
    title: 'Courses',
    hasWorker,
    total: courses.length,
    faults: courses.filter(({ needsAttention }) => needsAttention).length,
    search,
    courses: matching.slice(skip, next),
    more:
      next < matching.length
        ? `/admin?${new URLSearchParams({ search, skip: String(next) }).toString()}`
        : null,
  });
}

/** Gives a course that was set aside one more try. */
export async function retryCourse({ school, form }: PageContext): Promise<PageReply> {
  const stored = await findCourse(parse(z.object({ course: text }), form).course);
  if (stored?.schoolId !== school.id) throw notFound('Kith holds no such course.');
  await requestWork(stored.key, 'full');
  return redirect('/admin');
}
