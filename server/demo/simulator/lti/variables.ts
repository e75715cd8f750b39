import { DateTime } from 'luxon';
import type { Time } from '../../../course/time.ts';
import { hasPermission, limitedSectionIds } from '../../world/access.ts';
import { activeEnrolments, enrolmentsOf } from '../../world/roster.ts';
import type { Permission, SimCourse } from '../../world/types.ts';
import { ENROLMENT_TYPES } from '../rest/roster.ts';
import type { SimSchool } from '../school.ts';
import type { SimLaunch } from './launch.ts';
import { membershipRoles } from './roles.ts';

type Values = Record<string, string | boolean | null | undefined>;

/** Every value arrives as a string, and a variable without one arrives as its own name. */
export function expandVariables(school: SimSchool, launch: SimLaunch): Record<string, string> {
  const { course, user, tool, placement } = launch;
  const values = { ...userValues(school, launch), ...(course && courseValues(course, launch)) };
  const expand = (variable: string): string => {
    const asked = /^\$Canvas\.membership\.permissions<(.*)>$/.exec(variable)?.[1]?.split(',');
    if (!asked) return String(values[variable] ?? variable);
    const holds = (name: string): boolean =>
      course
        ? hasPermission(course, user.id, name as Permission)
        : user.admin !== null && user.admin !== 'help-desk';
    return asked.filter(holds).join(',');
  };
  const fields = Object.entries({ ...tool.custom, ...placement.custom });
  return Object.fromEntries(fields.map(([name, variable]) => [name, expand(variable)]));
}

function userValues({ url }: SimSchool, { user, realUserId }: SimLaunch): Values {
  return {
    '$Canvas.user.id': user.id,
    '$Canvas.masqueradingUser.id': realUserId,
    '$Canvas.user.isRootAccountAdmin': user.admin === 'root' || user.admin === 'help-desk',
    '$Canvas.user.prefersHighContrast': user.highContrast,
    '$Canvas.user.prefersDyslexicFont': false,
    '$Canvas.api.domain': new URL(url).host,
    '$Canvas.api.baseUrl': url,
    '$Canvas.account.id': '1',
    '$Canvas.membership.roles': user.admin ? 'Account Admin' : '',
    '$Person.address.timezone': user.timeZone,
    '$Person.name.full': user.name,
    '$com.instructure.User.student_view': false,
  };
}

function courseValues(course: SimCourse, { user }: SimLaunch): Values {
  const rows = activeEnrolments(course, user.id);
  const roleNames = new Set(rows.map(({ role }) => ENROLMENT_TYPES[role]));
  if (user.admin) roleNames.add('Account Admin');
  const wasEnrolled = enrolmentsOf(course, user.id).length > 0;
  const date = (at: Time | null): string | null =>
    at === null
      ? null
      : DateTime.fromMillis(at, { zone: course.timeZone }).toFormat('yyyy-MM-dd HH:mm:ss ZZZ');
  return {
    '$Canvas.course.id': course.id,
    '$Canvas.course.name': course.name,
    '$Canvas.course.sectionIds': rows.map(({ sectionId }) => sectionId).join(','),
    '$Canvas.course.sectionRestricted': limitedSectionIds(course, user.id) !== null,
    '$Canvas.course.startAt': date(course.startAt),
    '$Canvas.course.endAt': date(course.endAt),
    '$Canvas.course.workflowState': course.published ? 'available' : 'claimed',
    '$Canvas.enrollment.enrollmentState': rows.length ? 'active' : wasEnrolled ? 'inactive' : '',
    '$Canvas.membership.roles': [...roleNames].join(','),
    '$com.Instructure.membership.roles': membershipRoles(course, user.id).join(','),
    '$com.instructure.User.student_view': rows.some(({ role }) => role === 'test-student'),
  };
}
