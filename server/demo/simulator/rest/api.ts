import { Router } from 'express';
import { listOf, parametersOf } from '../parameters.ts';
import type { SimSchool } from '../school.ts';
import { authenticate } from '../tokens.ts';
import { assignmentEndpoints } from './assignments.ts';
import { conversationEndpoints } from './conversations.ts';
import { entryEndpoints } from './entries.ts';
import { groupEndpoints } from './groups.ts';
import { toCanvasJson } from './json.ts';
import { moduleEndpoints } from './modules.ts';
import { pageEndpoints } from './pages.ts';
import { peerReviewEndpoints } from './peer-reviews.ts';
import { notFound, SimRefusal } from './refusal.ts';
import { rosterEndpoints } from './roster.ts';
import { topicEndpoints } from './topics.ts';
import { injectFaults, throttle } from './transport.ts';
import { userEndpoints } from './users.ts';

/** Everything under `/api/v1`. */
export function apiRoutes(school: SimSchool): Router {
  const endpoints = {
    ...rosterEndpoints,
    ...userEndpoints,
    ...groupEndpoints,
    ...topicEndpoints,
    ...entryEndpoints(),
    ...assignmentEndpoints,
    ...peerReviewEndpoints,
    ...moduleEndpoints,
    ...pageEndpoints,
    ...conversationEndpoints,
  };
  const router = Router().use(injectFaults(school), throttle(school));
  for (const [name, handle] of Object.entries(endpoints)) {
    const [verb = '', route = ''] = name.split(' ');
    router[verb === 'POST' ? 'post' : 'get'](route, (req, res) => {
      const { userId, scopes } = authenticate(school, req);
      if (scopes && !scopes.includes(`url:${verb}|/api/v1${route}`)) {
        throw new SimRefusal(401, {
          errors: [{ message: 'Insufficient scopes on access token.' }],
        });
      }
      const query = parametersOf(req);
      const includes = !scopes || school.apiKey.allowIncludes ? listOf(query, 'include') : [];
      const body = handle({ school, req, res, userId, query, includes });
      res.type('json').send(toCanvasJson(school.behaviour.alter(body, route), req));
    });
  }
  return router.use(() => {
    throw notFound();
  });
}
