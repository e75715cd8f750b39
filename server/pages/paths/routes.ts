import { page } from '../route.ts';
import type { Reply, Route } from '../route.ts';
import { staffPage } from '../staff/page.ts';
import type { Staff } from '../staff/page.ts';
import { counted } from '../staff/words.ts';
import { pathsView } from './view.ts';

const title = 'Learning paths';

function showPaths({ survey: { paths }, scope }: Staff): Reply {
  return paths.status === 'learned'
    ? page('paths/index', { title, counted, ...pathsView(scope, paths) })
    : page('paths/too-little', { title });
}

// The states' words come from every section's writing, so this is for staff who may read it all.
export const pathsRoutes: Route[] = [
  {
    method: 'get',
    path: '/paths',
    audience: 'staff',
    wholeCourse: true,
    handle: staffPage(showPaths),
  },
];
