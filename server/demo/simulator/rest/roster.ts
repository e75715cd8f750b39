import { sort } from 'd3-array';
import type { Id } from '../../../course/record.ts';
import { hasPermission, isStaff, limitedSectionIds } from '../../world/access.ts';
import { userNamed } from '../../world/lti-ids.ts';
import { activeEnrolments } from '../../world/roster.ts';
import type { SimEnrolment, SimRole, SimCourse } from '../../world/types.ts';
import { userOf } from '../../world/world.ts';
import { listOf } from '../parameters.ts';
import { courseOf, forbidden, pathValue } from './call.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { iso, sortableName, userJson } from './json.ts';
import { bookmarkPage, numberedPage, padded } from './paging.ts';
import { found } from './refusal.ts';

export const ENROLMENT_TYPES: Record<SimRole, string> = {
  student: 'StudentEnrollment',
  teacher: 'TeacherEnrollment',
  ta: 'TaEnrollment',
  designer: 'DesignerEnrollment',
  observer: 'ObserverEnrollment',
  'test-student': 'StudentViewEnrollment',
};

const roleId = (role: SimRole): Id => String(Object.keys(ENROLMENT_TYPES).indexOf(role) + 3);

export const rosterEndpoints: ApiHandlers = {
  'GET /courses/:id'(call) {
    const course = courseOf(call, 'id');
    const term = termJson(course);
    const account = accountJson(course);
    return {
      id: course.id,
      name: course.name,
      course_code: course.code,
      workflow_state: course.published ? 'available' : 'unpublished',
      account_id: account.id,
      root_account_id: '1',
      enrollment_term_id: term.id,
      start_at: iso(course.startAt),
      end_at: iso(course.endAt),
      time_zone: course.timeZone,
      restrict_enrollments_to_course_dates: course.restrictToDates ?? false,
      enrollments: activeEnrolments(course, call.userId).map((row) => ({
        type: row.role === 'test-student' ? 'student' : row.role,
        role: ENROLMENT_TYPES[row.role],
        role_id: roleId(row.role),
        user_id: row.userId,
        enrollment_state: row.state,
        limit_privileges_to_course_section: row.sectionLimited,
      })),
      ...(call.includes.includes('term') && { term }),
      ...(call.includes.includes('account') && { account }),
    };
  },

  'GET /accounts/:account_id/terms/:id'(call) {
    const { courses } = call.school.world;
    const inTerm = courses.filter((each) => termJson(each).id === pathValue(call, 'id'));
    const course = found(inTerm[0]);
    if (!inTerm.some((each) => isStaff(each, call.userId))) throw forbidden(call);
    const own = course.term?.forStudents;
    const overrides = own && {
      StudentEnrollment: { start_at: iso(own.startAt), end_at: iso(own.endAt) },
    };
    return { ...termJson(course), overrides: overrides ?? {} };
  },

  'GET /courses/:course_id/enrollments'(call) {
    const course = courseOf(call);
    const types = listOf(call.query, 'type');
    const asked = listOf(call.query, 'state');
    const usual = ['active', 'invited', ...(isStaff(course, call.userId) ? ['inactive'] : [])];
    const states = asked.length > 0 ? asked : usual;
    const named = call.query.get('user_id');
    const userId =
      named && (named === 'self' ? call.userId : found(userNamed(course.world, named)).id);
    const rows = visibleEnrolments(call, course).filter(
      (row) =>
        states.includes(row.state) &&
        (types.length === 0 || types.includes(ENROLMENT_TYPES[row.role])) &&
        (userId === null || row.userId === userId),
    );
    const keyed = rows.map((row) => {
      const name = sortableName(userOf(course.world, row.userId).name);
      return { row, key: `${ENROLMENT_TYPES[row.role]} ${name} ${padded(row.id)}` };
    });
    const keyOf = ({ key }: { key: string }): string => key;
    return bookmarkPage(call, sort(keyed, keyOf), keyOf).map(({ row }) =>
      enrolmentJson(call, course, row),
    );
  },

  'GET /courses/:course_id/sections'(call) {
    const course = courseOf(call);
    return numberedPage(call, course.sections).map(({ id, name, dates }) => ({
      id,
      name,
      course_id: course.id,
      start_at: iso(dates?.startAt),
      end_at: iso(dates?.endAt),
      restrict_enrollments_to_section_dates: !!dates,
      nonxlist_course_id: null,
      sis_section_id: null,
    }));
  },
};

function termJson({ id, term }: SimCourse): { id: Id } & Record<string, unknown> {
  const dates = { start_at: iso(term?.startAt), end_at: iso(term?.endAt) };
  return { id: term?.id ?? id, name: term?.name ?? 'Default Term', ...dates };
}

/** Whoever may read a course is told its account, with no permission in the account itself. */
function accountJson({ world, subAccount }: SimCourse): { id: Id } & Record<string, unknown> {
  const rootId = subAccount ? '1' : null;
  const { id, name } = subAccount ?? { id: '1', name: world.name };
  return { id, name, parent_account_id: rootId, root_account_id: rootId, workflow_state: 'active' };
}

/** A section-limited caller silently gets only their own sections. */
export function visibleEnrolments({ userId }: ApiCall, course: SimCourse): SimEnrolment[] {
  const sectionIds = limitedSectionIds(course, userId);
  const rows = [...course.enrolments.values()].flat();
  return rows.filter(({ sectionId }) => sectionIds?.includes(sectionId) ?? true);
}

function enrolmentJson({ school, userId }: ApiCall, course: SimCourse, row: SimEnrolment): object {
  const courseUrl = `${school.url}/courses/${course.id}`;
  const scores = { current_score: row.finalScore, final_score: row.finalScore };
  const grades = {
    html_url: `${courseUrl}/grades/${row.userId}`,
    ...(hasPermission(course, userId, 'view_all_grades') && {
      ...scores,
      current_grade: null,
      final_grade: null,
    }),
  };
  return {
    id: row.id,
    user_id: row.userId,
    course_id: course.id,
    course_section_id: row.sectionId,
    root_account_id: '1',
    type: ENROLMENT_TYPES[row.role],
    role: ENROLMENT_TYPES[row.role],
    role_id: roleId(row.role),
    enrollment_state: row.state,
    associated_user_id: null,
    limit_privileges_to_course_section: row.sectionLimited,
    created_at: iso(row.createdAt),
    updated_at: iso(row.updatedAt),
    start_at: iso(row.dates?.startAt),
    end_at: iso(row.dates?.endAt),
    html_url: `${courseUrl}/users/${row.userId}`,
    ...(hasPermission(course, userId, 'read_reports') && {
      last_activity_at: iso(row.visits.at(-1)),
      last_attended_at: null,
      total_activity_time: row.visits.length * 600,
    }),
    ...(['student', 'test-student'].includes(row.role) && { grades }),
    ...(!row.lacksUser && { user: userJson(course.world, row.userId) }),
  };
}
