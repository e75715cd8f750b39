// Going: for the pages that still read the whole course.
import { loadCourse } from '../../actions/published/load-course.ts';
import type { LoadedCourse } from '../../actions/published/load-course.ts';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { PageHandler } from '../shell/serve.ts';
import type { Scope as OutlineScope } from './scope.ts';
import { withClass as withOutline } from './staff.ts';
import type { Staff as OutlineStaff } from './staff.ts';

export { auditStaff, studentFor } from './staff.ts';
export type Scope = Omit<OutlineScope, 'unfiltered'> & { course: Course; unfiltered: () => Scope };
export type Staff = Omit<OutlineStaff, 'scope'> & LoadedCourse & { scope: Scope };

const widened: (scope: OutlineScope) => (course: Course) => Scope = memo((scope: OutlineScope) =>
  memo((course: Course): Scope => ({
    ...scope,
    course,
    unfiltered: () => widened(scope.unfiltered())(course),
  })),
);

export function withClass(handle: PageHandler<Staff>, options = {}): PageHandler {
  return withOutline(async (staff) => {
    const loaded = (await loadCourse(staff.stored))!;
    return handle({ ...staff, ...loaded, scope: widened(staff.scope)(loaded.course) });
  }, options);
}
