import { loadCourse } from '../../server/actions/published/load-course.ts';
import type { GuardedRoute } from './routes.ts';
import type { Campus } from './stack.ts';

/** These work only in the middle of another flow, or start a long job. Each has its own tests. */
const STEPS = [
  '/messages',
  '/study/report',
  '/connect/progress',
  '/admin/records/export',
  '/admin/records/erase',
];

/** These only lead to the page that has taken their place. */
const MOVED = ['/accuracy', '/impact', '/study'];

/** Launches as someone who may open that audience's pages. */
export function tabFor({ launch, cast, ordinaryIds }: Campus, audience: GuardedRoute['audience']) {
  if (audience === 'admin') return launch(cast.admin, { placement: 'account_navigation' });
  if (audience === 'editor') return launch(cast.teacher, { placement: 'editor_button' });
  return launch(audience === 'staff' ? cast.teacher : ordinaryIds[0]!);
}

/** An address for every page in the table, and for the views that a query chooses. */
export async function visitablePaths(campus: Campus, routes: GuardedRoute[], studentId?: string) {
  const { snapshot } = (await loadCourse(await campus.stored()))!;
  const id = studentId ?? snapshot.attention.order[0] ?? campus.ordinaryIds[0]!;
  return pathsFor(routes, id);
}

/** The same, where `id` is the student whom the pages are about. */
export function pathsFor(routes: GuardedRoute[], id: string) {
  const queries: Record<string, string[]> = {
    '/messages/new': ['?to=:id'],
    '/everyone': ['', '?sort=last', '?show=flagged', '?q=an'],
    '/class-map': ['', '?period=all', '?cluster=1', '?arrange=similarity'],
    '/groups': ['', '?student=:id'],
  };
  return routes
    .filter(({ method, path }) => method === 'get' && ![...STEPS, ...MOVED].includes(path))
    .flatMap(({ audience, path }) =>
      (queries[path] ?? ['']).map((query) => {
        const name = path + query;
        return { audience, name, path: name.replace(':id', id) };
      }),
    );
}
