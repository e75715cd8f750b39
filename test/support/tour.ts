import { loadCourse } from '../../server/actions/published/load-course.ts';
import { discussionsOf } from '../../server/course/discussions.ts';
import type { GuardedRoute } from './routes.ts';
import type { Campus } from './stack.ts';

/** These work only in the middle of another flow, or start a long job. Each has its own tests. */
const STEPS = [
  '/messages',
  '/study/report',
  '/research/tables.zip',
  '/research/posts.csv',
  '/connect/progress',
  '/student/latest',
  '/other-courses',
  '/embedded',
  '/admin/check/report',
  '/admin/records/export',
  '/admin/records/erase',
];

/** These only lead to the page that has taken their place. */
const MOVED = ['/accuracy', '/impact', '/study'];

/** Launches as someone who may open that audience's pages. */
export function tabFor(
  { launch, cast, ordinaryIds }: Campus,
  audience: GuardedRoute['audience'],
  more = {},
) {
  if (audience === 'admin') return launch(cast.admin, { placement: 'account_navigation', ...more });
  if (audience === 'designer') return launch(cast.designer, more);
  if (audience === 'editor') return launch(cast.teacher, { placement: 'editor_button', ...more });
  return launch(audience === 'staff' ? cast.teacher : ordinaryIds[0]!, more);
}

/** An address for every page in the table, and for the views that a query chooses. */
export async function visitablePaths(campus: Campus, routes: GuardedRoute[], studentId?: string) {
  const { course, snapshot } = (await loadCourse(await campus.stored()))!;
  const id = studentId ?? snapshot.attention.order[0] ?? campus.ordinaryIds[0]!;
  const discussion = discussionsOf(course).findLast(({ root }) => !root.checkpoints);
  return pathsFor(routes, id, discussion?.id);
}

/** The same, about one student. Without a discussion, the pages about one are left out. */
export function pathsFor(routes: GuardedRoute[], id: string, discussionId?: string) {
  const queries: Record<string, string[]> = {
    '/messages/new': ['?to=:id'],
    '/this-week': ['', '?show=all'],
    '/everyone': ['', '?sort=last', '?show=flagged', '?q=an'],
    '/class-map': ['', '?period=all', '?cluster=1', '?arrange=similarity'],
    '/groups': ['', '?student=:id'],
  };
  return routes
    .filter(({ method, path }) => method === 'get' && ![...STEPS, ...MOVED].includes(path))
    .filter(({ path }) => discussionId !== undefined || !path.includes(':discussion'))
    .flatMap(({ audience, path }) =>
      (queries[path] ?? ['']).map((query) => {
        const name = path + query;
        return {
          audience,
          name,
          path: name
            .replace(':id', id)
            .replace(':discussion', discussionId!)
            .replace(':reference', `${discussionId ?? ''}--`),
        };
      }),
    );
}
