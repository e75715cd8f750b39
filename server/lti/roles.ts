import { studies } from '../course/people.ts';
import type { School } from '../store/schools.ts';
import type { PageAudience, Role } from '../store/sessions.ts';
import type { Launch } from './claims.ts';
import { LaunchError } from './launch-error.ts';
import type { SetupStep } from './launch-error.ts';

const LIS = 'http://purl.imsglobal.org/vocab/lis/v2/';
const PERMISSIONS = '$Canvas.membership.permissions<manage_developer_keys>';

// The claim also holds roles from anywhere in the institution. Only whole URIs are matched.
const URIS = {
  instructor: `${LIS}membership#Instructor`,
  ta: `${LIS}membership/Instructor#TeachingAssistant`,
  designer: `${LIS}membership#ContentDeveloper`,
  student: `${LIS}membership#Learner`,
  observer: `${LIS}membership#Mentor`,
  admin: `${LIS}institution/person#Administrator`,
  'test student': 'http://purl.imsglobal.org/vocab/lti/system/person#TestUser',
};

type Held = keyof typeof URIS;

function rolesHeld({ roles }: Launch): Held[] {
  return (Object.keys(URIS) as Held[]).filter((role) => roles.includes(URIS[role]));
}

function refusal(held: Held[], why: string): LaunchError {
  const listed = held.length > 0 ? held.join(', ') : 'none in this course';
  return new LaunchError('role', `${why} The roles that Canvas sent for you: ${listed}.`);
}

function courseRole(held: Held[]): Role | null {
  if (held.includes('test student')) return 'test-student';
  const [ta, teacher] = [held.includes('ta'), held.includes('instructor')];
  if (studies({ student: held.includes('student'), ta, teacher })) return 'student';
  // Canvas sends the instructor's role for a TA too.
  if (ta) return 'ta';
  if (teacher) return 'teacher';
  return held.includes('designer') ? 'designer' : null;
}

function whyNotInCourse(held: Held[]): string {
  if (held.includes('observer')) return 'Observers have no page in it.';
  if (held.includes('admin')) return "Admins open it from the account's navigation.";
  return 'It needs a current enrolment, and yours may have ended.';
}

const NOT_ADMIN = "Its admin page is for admins of the school's root account.";

/**
 * The permission is a custom field, so it counts only from the install that root admins alone can
 * edit. That install shows in sub-accounts too, but its id ends with the LTI id of its own account.
 */
function checkRootAdmin({ id, rootDeploymentId }: School, launch: Launch): void {
  const { deploymentId, context, managesKeys } = launch;
  if (!deploymentId.endsWith(`:${context.id}`)) throw new LaunchError('account');
  const steps: SetupStep[] = [];
  if (managesKeys === null) {
    const text = "Under Admin → Developer Keys, add this custom field to Kith's LTI key:";
    steps.push({ text, toCopy: `admin_permissions=${PERMISSIONS}` });
  }
  if (deploymentId !== rootDeploymentId) {
    const text = "If this is the school's root account, send this command to whoever runs Kith:";
    steps.push({ text, toCopy: `kith platform set ${id} --root-deployment ${deploymentId}` });
  }
  if (steps.length > 0) throw new LaunchError('setup', '', steps);
  if (!managesKeys) throw new LaunchError('permission');
}

export interface LaunchAccess {
  role: Role;
  audience: PageAudience;
}

/** Decides which pages a launch opens, or says why it opens none. */
export function accessFor(school: School, launch: Launch): LaunchAccess {
  const held = rolesHeld(launch);
  if (launch.placement === 'account_navigation') {
    if (!held.includes('admin')) throw refusal(held, NOT_ADMIN);
    checkRootAdmin(school, launch);
    return { role: 'admin', audience: 'admin' };
  }
  if (!launch.context.isCourse) throw new LaunchError('place');

  const role = courseRole(held);
  if (!role) throw refusal(held, whyNotInCourse(held));
  const isStudent = role === 'student' || role === 'test-student';
  if (launch.deepLink) {
    if (isStudent) throw refusal(held, 'Only staff can add it to a page.');
    return { role, audience: 'editor' };
  }
  if (role === 'designer') return { role, audience: 'designer' };
  return { role, audience: isStudent ? 'student' : 'staff' };
}

/**
 * The sections to which a staff member is held, or null for none. Canvas reports no limit when any
 * enrolment lacks one, even an observer's, so that answer counts only from someone who is just
 * staff. In doubt the limit stands, unless their own token has been seen to read the whole course.
 */
export function launchLimitOf(launch: Launch, readsWholeCourse: boolean): string[] | null {
  if (launch.sectionRestricted) return launch.sectionIds;
  const isOnlyStaff = !rolesHeld(launch).some((role) => role === 'observer' || role === 'student');
  const isCertain = launch.sectionRestricted === false && isOnlyStaff;
  return isCertain || readsWholeCourse ? null : launch.sectionIds;
}
