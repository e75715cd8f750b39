import { loadCourse } from '../../server/actions/load-course.ts';
import type { Route } from '../../server/pages/route.ts';
import type { Campus } from './stack.ts';

/** These show something only in the middle of another flow, which has its own tests. */
const STEPS = ['/messages', '/connect/progress', '/admin/records/export', '/admin/records/erase'];

/** Who opens each audience's pages, and from where in Canvas. */
export function readersOf({ cast, ordinaryIds }: Campus) {
  return {
    staff: { userId: cast.teacher, placement: 'course_navigation' },
    student: { userId: ordinaryIds[0]!, placement: 'course_navigation' },
    editor: { userId: cast.teacher, placement: 'editor_button' },
    admin: { userId: cast.admin, placement: 'account_navigation' },
  };
}

export async function tabsFor(campus: Campus) {
  const readers = readersOf(campus);
  const open = (audience: Route['audience']) =>
    campus.launch(readers[audience].userId, { placement: readers[audience].placement });
  return {
    staff: await open('staff'),
    student: await open('student'),
    editor: await open('editor'),
    admin: await open('admin'),
  };
}

/** An address for every page in the table, and for the views that a query chooses. */
export async function visitablePaths(campus: Campus, routes: Route[], studentId?: string) {
  const { snapshot } = (await loadCourse(await campus.stored()))!;
  const id = studentId ?? snapshot.attention.order[0] ?? campus.ordinaryIds[0]!;
  const queries: Record<string, string[]> = {
    '/messages/new': ['?to=:id'],
    '/everyone': ['', '?sort=last', '?show=flagged', '?q=an'],
    '/class-map': ['', '?period=all', '?arrange=similarity'],
    '/groups': ['', '?student=:id'],
  };
  return routes
    .filter(({ method, path }) => method === 'get' && !STEPS.includes(path))
    .flatMap(({ audience, path }) =>
      (queries[path] ?? ['']).map((query) => {
        const name = path + query;
        return { audience, name, path: name.replace(':id', id) };
      }),
    );
}
