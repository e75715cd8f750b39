// The locals of each template under `views/`. A partial sees those of the template that includes it,
// and what it is passed. `scripts/check-templates.ts` holds the templates to these types.
import type { Registered } from '../actions/schools/invitations.ts';
import type { Language } from '../system/languages.ts';
import type { AccuracyLocals } from './accuracy/locals.ts';
import type {
  AdminLocals,
  ApiKeyLocals,
  AuditLocals,
  CheckLocals,
  CoursesLocals,
  ParticipationLocals,
  PrivacyLocals,
  RecordsLocals,
} from './admin/locals.ts';
import type { ClassMapLocals } from './class-map/locals.ts';
import type { ConnectionStage } from './connect/routes.ts';
import type {
  DesignerLocals,
  DiscussionLocals,
  OwnRequirementLocals,
  PromptsLocals,
  RuleLocals,
  TermLocals,
} from './discussions/locals.ts';
import type { EveryoneLocals } from './everyone/locals.ts';
import type { StaffLocals } from './frame/frame.ts';
import type { GoalsLocals } from './goals/locals.ts';
import type { GroupsLocals } from './groups/locals.ts';
import type { ImpactLocals } from './impact/locals.ts';
import type { FilledLetter } from './messages/letters.ts';
import type { MessageLocals } from './messages/locals.ts';
import type { OtherCourseLine } from './other-courses/routes.ts';
import type { PathsView } from './paths/view.ts';
import type { ProfileLocals } from './profile/locals.ts';
import type { SettingsLocals } from './settings/locals.ts';
import type { DocumentLocals, FailureLocals, RelayLocals, SharedLocals } from './shell/locals.ts';
import type { PreviewLocals, StudentLocals } from './student/locals.ts';
import type { StudyLocals } from './study/locals.ts';
import type { ReportLocals } from './study/report.ts';
import type { QuestionsLocals, ThisWeekLocals, WaitingLocals } from './this-week/locals.ts';
import type { Following } from './updates/news.ts';

type Each<Locals, More> = { [View in keyof Locals]: Locals[View] & More };
type Titled<Locals> = Each<Locals, { title: string }>;

/** Drawn by `staffPage`, which adds `StaffLocals`. */
export type StaffPages = Titled<{
  'class-map/index': ClassMapLocals;
  'discussions/discussion': DiscussionLocals;
  'discussions/index': PromptsLocals;
  'discussions/own-requirement': OwnRequirementLocals;
  'discussions/rule': RuleLocals;
  'discussions/term': TermLocals;
  'everyone/index': EveryoneLocals;
  'goals/index': GoalsLocals;
  'groups/index': GroupsLocals;
  'messages/index': MessageLocals;
  'paths/index': PathsView;
  'paths/too-little': unknown;
  'profile/index': ProfileLocals;
  'research/index': StudyLocals;
  'results/index': AccuracyLocals & ImpactLocals;
  'settings/index': SettingsLocals;
  'student/preview': PreviewLocals;
  'this-week/all-questions': QuestionsLocals;
  'this-week/all-waiting': WaitingLocals;
  'this-week/index': ThisWeekLocals;
}>;

/** Drawn by `adminPage`, which adds `AdminLocals`. */
export type AdminPages = Titled<{
  'admin/api-key': ApiKeyLocals;
  'admin/audit': AuditLocals;
  'admin/check': CheckLocals;
  'admin/courses': CoursesLocals;
  'admin/participation': ParticipationLocals;
  'admin/privacy': PrivacyLocals;
  'admin/records': RecordsLocals;
}>;

/** Drawn by `page`. */
export type Pages = Titled<{
  'admin/school-erased': { isDone: boolean };
  'connect/declined': { message: string; courseUrl: string; hasDraft: boolean };
  'connect/index': { stage: ConnectionStage; scopes: string[]; updates: Following };
  'connect/old-key': {
    scopes: string[];
    meanwhileUrl: string | null;
    courseUrl: string;
    hasDraft: boolean;
  };
  'deep-link/index': {
    defaultTitle: string;
    longestTitle: number;
    prompts: { id: string; title: string }[];
    unlisted: string;
  };
  'deep-link/notice': unknown;
  'discussions/designer': DesignerLocals;
  'register/done': Registered & { isInCanvas: boolean };
  'register/invited': { canvasUrl: string; link: string };
  'shell/failure': FailureLocals;
  'shell/not-for-you': unknown;
  'shell/onward': { to: string };
  'shell/relay': RelayLocals;
  'student/embed': StudentLocals;
  'student/erased': { isDone: boolean; language: Language };
  'student/index': StudentLocals;
}>;

/** Drawn by `fragment`. */
export interface Fragments {
  'connect/progress': object;
  'messages/letter': { letter: FilledLetter | null };
  'other-courses/index': { courses: OtherCourseLine[] };
}

type CourseLocals = { [Name in keyof SharedLocals]: NonNullable<SharedLocals[Name]> };
/** These may be drawn before a launch, or outside a course. */
type OpenView = Extract<keyof Pages, `${'admin' | 'register' | 'shell'}/${string}`>;

/** All that each template is given. */
export type Templates = Each<
  StaffPages & { 'frame/layout': { title: string; body: string } },
  StaffLocals & CourseLocals
> &
  Each<AdminPages, AdminLocals & Omit<CourseLocals, 'stored'>> &
  Each<Omit<Pages, OpenView> & Fragments, CourseLocals> &
  Each<Pick<Pages, OpenView> & { 'shell/document': DocumentLocals }, SharedLocals> & {
    layout: { body: string };
    'study/report': ReportLocals;
  };
