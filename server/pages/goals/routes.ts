import type { Route } from '../route.ts';

export const goalsRoutes: Route[] = [];
