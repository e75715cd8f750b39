import { adminRoutes } from './admin/routes.ts';
import { classMapRoutes } from './class-map/routes.ts';
import { connectRoutes } from './connect/routes.ts';
import { deepLinkRoutes } from './deep-link/routes.ts';
import { discussionsRoutes } from './discussions/routes.ts';
import { everyoneRoutes } from './everyone/routes.ts';
import { followUpRoutes } from './follow-ups/routes.ts';
import { goalsRoutes } from './goals/routes.ts';
import { groupsRoutes } from './groups/routes.ts';
import { messagesRoutes } from './messages/routes.ts';
import { otherCoursesRoutes } from './other-courses/routes.ts';
import { pathsRoutes } from './paths/routes.ts';
import { profileRoutes } from './profile/routes.ts';
import { researchRoutes } from './research/routes.ts';
import { resultsRoutes } from './results/routes.ts';
import { queueRoutes } from './queue/routes.ts';
import { settingsRoutes } from './settings/routes.ts';
import { scopeRoutes } from './scope/routes.ts';
import { studentRoutes } from './student/routes.ts';
import { studyRoutes } from './study/routes.ts';
import { thisWeekRoutes } from './this-week/routes.ts';
import { updatesRoutes } from './updates/routes.ts';

/** Every page behind a launch, the busiest first. */
export const pageRoutes = [
  updatesRoutes,
  studentRoutes,
  thisWeekRoutes,
  otherCoursesRoutes,
  discussionsRoutes,
  followUpRoutes,
  queueRoutes,
  adminRoutes,
  classMapRoutes,
  connectRoutes,
  deepLinkRoutes,
  everyoneRoutes,
  goalsRoutes,
  groupsRoutes,
  messagesRoutes,
  pathsRoutes,
  profileRoutes,
  researchRoutes,
  resultsRoutes,
  settingsRoutes,
  scopeRoutes,
  studyRoutes,
];
