import express from 'express';
import type { Express } from 'express';
import helmet from 'helmet';
import type { Config } from '../system/config.ts';
import { consentRoutes } from './connect/consent.ts';
import { launchRoutes } from './launch/routes.ts';
import { invitationRoutes } from './register/routes.ts';
import { notFound } from './shell/reply.ts';
import { pageRoutes } from './routes.ts';
import { assetRoutes } from './shell/assets.ts';
import { showFailure } from './shell/failures.ts';
import { limitAddresses } from './shell/limits.ts';
import { monitoringRoutes, observeRequest } from './shell/monitoring.ts';

const securityHeaders = helmet({
  // Pages replace this with their own policy, which knows the school that may frame them.
  contentSecurityPolicy: { useDefaults: false, directives: { defaultSrc: ["'none'"] } },
  xFrameOptions: false,
  // Canvas shows Kith's icon, and a new tab asks its opener for the session.
  crossOriginResourcePolicy: false,
  crossOriginOpenerPolicy: false,
  // Under the default, Kith's own posts would carry `Origin: null`.
  referrerPolicy: { policy: 'same-origin' },
});

export function createApp(config: Config): Express {
  const app = express();
  app.locals.config = config;
  return app
    .set('trust proxy', config.proxies)
    .set('etag', false)
    .use(securityHeaders)
    .use('/assets', assetRoutes)
    .use((_request, response, next) => {
      response.set('Cache-Control', 'no-store');
      next();
    })
    .use(monitoringRoutes(config))
    .use(observeRequest, limitAddresses())
    .use(launchRoutes, pageRoutes, consentRoutes, invitationRoutes)
    .use(() => {
      throw notFound('Kith has no such page. Open it from your course in Canvas.');
    })
    .use(showFailure);
}
