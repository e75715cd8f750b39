import { createApp } from '../../server/pages/app.ts';
import type { RouteAccess } from '../../server/pages/shell/guards.ts';
import type { Config } from '../../server/system/config.ts';

export type GuardedRoute = RouteAccess & { method: string; path: string };

interface Layer {
  method?: string;
  handle: { stack?: Layer[]; access?: RouteAccess };
  route?: { path: string; stack: Layer[] };
}

/** Every route under an Express router, with the access that its first middleware asks for. */
export function routesOf(router: object): { method: string; path: string; access?: RouteAccess }[] {
  return ((router as Layer['handle']).stack ?? []).flatMap(({ route, handle }) => {
    if (!route) return routesOf(handle);
    return [...new Set(route.stack.map(({ method }) => method))].map((method) => ({
      method: method ?? 'all',
      path: route.path,
      access: route.stack.find((layer) => layer.method === method)?.handle.access,
    }));
  });
}

export const APP_ROUTES = routesOf(createApp({ proxies: 0 } as Config).router);

export const ROUTES: GuardedRoute[] = APP_ROUTES.flatMap(({ access, ...route }) =>
  access ? { ...route, ...access } : [],
);
