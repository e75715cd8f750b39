import { page } from '../shell/reply.ts';
import type { PageReply, Route } from '../shell/reply.ts';
import { staffPage } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { counted } from '../format/labels.ts';
import { pathsView } from './view.ts';

const title = 'Learning paths';

function showPaths({ survey: { paths }, scope }: Staff): PageReply {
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
