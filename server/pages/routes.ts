import { accuracyRoutes } from './accuracy/routes.ts';
import { adminRoutes } from './admin/routes.ts';
import { classMapRoutes } from './class-map/routes.ts';
import { connectRoutes } from './connect/routes.ts';
import { deepLinkRoutes } from './deep-link/routes.ts';
import { everyoneRoutes } from './everyone/routes.ts';
import { goalsRoutes } from './goals/routes.ts';
import { groupsRoutes } from './groups/routes.ts';
import { impactRoutes } from './impact/routes.ts';
import { messagesRoutes } from './messages/routes.ts';
import { pathsRoutes } from './paths/routes.ts';
import { profileRoutes } from './profile/routes.ts';
import { registerRoutes } from './register/routes.ts';
import { settingsRoutes } from './settings/routes.ts';
import { staffRoutes } from './scope/routes.ts';
import { studentRoutes } from './student/routes.ts';
import { studyRoutes } from './study/routes.ts';
import { thisWeekRoutes } from './this-week/routes.ts';
import type { Route } from './shell/reply.ts';

/** Every page behind a launch. */
export const ROUTES: Route[] = [
  ...accuracyRoutes,
  ...adminRoutes,
  ...classMapRoutes,
  ...connectRoutes,
  ...deepLinkRoutes,
  ...everyoneRoutes,
  ...goalsRoutes,
  ...groupsRoutes,
  ...impactRoutes,
  ...messagesRoutes,
  ...pathsRoutes,
  ...profileRoutes,
  ...registerRoutes,
  ...settingsRoutes,
  ...staffRoutes,
  ...studentRoutes,
  ...studyRoutes,
  ...thisWeekRoutes,
];
