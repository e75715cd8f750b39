import type { Route } from '../route.ts';

export const pathsRoutes: Route[] = [];
