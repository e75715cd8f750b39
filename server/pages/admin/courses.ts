import { z } from 'zod';
import { schoolHealth } from '../../actions/sync/health.ts';
import { requestWork } from '../../store/work.ts';
import { paged } from '../format/paging.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text, typed } from '../shell/fields.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminDates, adminPage, PAGE_SIZE, schoolCourse } from './frame.ts';

const coursesQuery = z.object({ search: typed });

export async function showCourses(context: PageContext): Promise<PageReply> {
  const { config, school, query, now } = context;
  const dates = adminDates(context);
  const { hasWorker, courses } = await schoolHealth(config, school.id, now, (at) => dates.day(at));
  const { search } = parse(coursesQuery, query);
  const matching = courses.filter(
    ({ name, canvasId }) =>
      canvasId === search || name.toLowerCase().includes(search.toLowerCase()),
  );
  const { shown, paging } = paged(matching, query, PAGE_SIZE);
  return adminPage(context, 'admin/courses', {
    title: 'Courses',
    hasWorker,
    total: courses.length,
    faults: courses.filter(({ needsAttention }) => needsAttention).length,
    search,
    courses: shown,
    paging,
  });
}

/** Gives a course that was set aside one more try. */
export async function retryCourse({ school, form }: PageContext): Promise<PageReply> {
  const stored = await schoolCourse(school.id, parse(z.object({ course: text }), form).course);
  await requestWork(stored.key, 'full');
  return redirect('/admin');
}
