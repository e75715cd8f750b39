// The locals of each template under `views/`. Every one is also given `SharedLocals`, and a partial
// sees the locals of the template that includes it.
import type { AccuracyLocals } from './accuracy/locals.ts';
import type {
  ApiKeyLocals,
  AuditLocals,
  CoursesLocals,
  PrivacyLocals,
  RecordsLocals,
} from './admin/locals.ts';
import type { ClassMapLocals } from './class-map/locals.ts';
import type { ConnectionStage } from './connect/routes.ts';
import type { EveryoneLocals } from './everyone/locals.ts';
import type { GoalsLocals } from './goals/locals.ts';
import type { GroupsLocals } from './groups/locals.ts';
import type { ImpactLocals } from './impact/locals.ts';
import type { MessageLocals } from './messages/locals.ts';
import type { PathsLocals } from './paths/locals.ts';
import type { ProfileLocals } from './profile/locals.ts';
import type { SettingsLocals } from './settings/locals.ts';
import type { FailureLocals, RelayLocals } from './shell/locals.ts';
import type { PreviewLocals, StudentLocals } from './student/locals.ts';
import type { StudyLocals } from './study/locals.ts';
import type { ThisWeekLocals } from './this-week/locals.ts';

type Titled<Locals> = { [View in keyof Locals]: Locals[View] & { title: string } };

/** Drawn by `staffPage`, which adds `StaffLocals`. */
export type StaffPages = Titled<{
  'accuracy/index': AccuracyLocals;
  'class-map/index': ClassMapLocals;
  'everyone/index': EveryoneLocals;
  'goals/index': GoalsLocals;
  'groups/index': GroupsLocals;
  'impact/index': ImpactLocals;
  'messages/index': MessageLocals;
  'paths/index': PathsLocals;
  'paths/too-little': unknown;
  'profile/index': ProfileLocals;
  'settings/index': SettingsLocals;
  'student/preview': PreviewLocals;
  'study/index': StudyLocals;
  'this-week/index': ThisWeekLocals;
}>;

/** Drawn by `adminPage`, which adds `AdminLocals`. */
export type AdminPages = Titled<{
  'admin/api-key': ApiKeyLocals;
  'admin/audit': AuditLocals;
  'admin/courses': CoursesLocals;
  'admin/privacy': PrivacyLocals;
  'admin/records': RecordsLocals;
}>;

/** Drawn by `page`. */
export type Pages = Titled<{
  'admin/school-erased': unknown;
  'connect/declined': { message: string; courseUrl: string; hasDraft: boolean };
  'connect/index': { stage: ConnectionStage };
  'deep-link/index': { defaultTitle: string; longestTitle: number };
  'register/done': { name: string; clientId: string | null };
  'register/invited': { canvasUrl: string; link: string };
  'shell/failure': FailureLocals;
  'shell/onward': { to: string };
  'shell/relay': RelayLocals;
  'student/erased': unknown;
  'student/index': StudentLocals;
}>;

/** Drawn by `fragment`. */
export interface Fragments {
  'connect/progress': object;
  'frame/freshness': { shown: number; back: string };
}
