import type { Router } from 'express';
import { accountPages } from './account.ts';
import { coursePages } from './course.ts';
import { discussionPages } from './discussions.ts';
import { launchPages } from './launches.ts';
import { signInRoutes } from './sign-in.ts';
import { servePage } from './visit.ts';
import type { Site } from './visit.ts';

/** The pages that a person sees: just enough of Canvas to use a tool from. */
export function shellRoutes(site: Site): Router {
  const router = signInRoutes(site);
  const pages = { ...coursePages, ...discussionPages, ...launchPages, ...accountPages };
  for (const [name, handle] of Object.entries(pages)) {
    const [verb, route = ''] = name.split(' ');
    router[verb === 'POST' ? 'post' : 'get'](route, servePage(site, handle));
  }
  return router;
}
