import { setImmediate } from 'node:timers/promises';
import { Router } from 'express';
import { loadSurvey } from '../../actions/published/load.ts';
import { staffPage } from '../frame/frame.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { pathsView } from './view.ts';

const title = 'Learning paths';

async function showPaths(staff: Staff): Promise<PageReply> {
  const paths = await loadSurvey(staff.stored, 'paths');
  // A large class's paths take long enough to parse that counting them waits for the next turn.
  await setImmediate();
  return paths?.status === 'learned'
    ? staffPage(staff, 'paths/index', { title, ...pathsView(paths)(staff.scope) })
    : staffPage(staff, 'paths/too-little', { title });
}

// The states' words come from every section's writing, so this is for staff who may read it all.
export const pathsRoutes = Router().get(
  '/paths',
  allow('staff', { wholeCourse: true }),
  serve(withClass(showPaths)),
);
