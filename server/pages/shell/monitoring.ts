import express from 'express';
import type { NextFunction, Request, Response, Router } from 'express';
import { Counter, Histogram, register } from 'prom-client';
import { isDatabaseReady } from '../../store/readiness.ts';
import { fingerprint } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';

export const launches = new Counter({
  name: 'kith_launches_total',
  help: 'Launches, by the pages they opened or the fault for which they were refused.',
  labelNames: ['outcome'],
});

const requestSeconds = new Histogram({
  name: 'kith_request_duration_seconds',
  help: 'How long each request took.',
  labelNames: ['method', 'route', 'status'],
  buckets: [0.01, 0.03, 0.1, 0.3, 1, 3, 10],
});

/** Records the route's pattern, never the address, which may hold an id, a name or a token. */
export function observeRequest(request: Request, response: Response, next: NextFunction): void {
  const { method } = request;
  const stop = requestSeconds.startTimer();
  response.on('finish', () => {
    const route = (request.route as { path: string } | undefined)?.path ?? 'other';
    const labels = { method, route, status: response.statusCode };
    const seconds = stop(labels);
    log.debug({ ...labels, seconds }, 'request');
  });
  next();
}

export function monitoringRoutes({ metricsToken }: Config): Router {
  return express
    .Router()
    .get('/healthz', (_request, response) => {
      response.type('text').send('ok\n');
    })
    .get('/readyz', async (_request, response) => {
      const isReady = await isDatabaseReady();
      response.status(isReady ? 200 : 503).type('text');
      response.send(isReady ? 'ready\n' : 'MongoDB does not answer\n');
    })
    .get('/metrics', async (request, response) => {
      const offered = fingerprint(request.get('Authorization') ?? '');
      if (metricsToken && offered === fingerprint(`Bearer ${metricsToken}`)) {
        response.type(register.contentType).send(await register.metrics());
      } else {
        response.status(401).type('text').send('Send KITH_METRICS_TOKEN as a bearer token.\n');
      }
    });
}
