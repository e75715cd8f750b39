import { setTimeout as sleep } from 'node:timers/promises';
import { Router } from 'express';
import { FEWEST_STUDENTS } from '../../analysis/report/study.ts';
import { memo } from '../../course/memo.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { SECOND } from '../../course/time.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { UserError } from '../../system/user-error.ts';
import type { Scope } from '../scope/scope.ts';
import { auditStaff, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import type { reportOnCourse } from './course-report.ts';
import type { StudyLocals } from './locals.ts';

/** Proxies give up on a request after about 30 seconds. The work goes on meanwhile. */
const PATIENCE = 25 * SECOND;

type GradeChoice = CourseSettings['grades'];

/** A second click waits for the first, and starts no more work. */
const reportFor = memo(
  ({ course, limited, mayView }: Scope, courseKey: string, choice: GradeChoice) =>
    runInProcess<typeof reportOnCourse>(
      new URL('course-report', import.meta.url),
      'reportOnCourse',
      [courseKey, limited ? course.people.map(({ id }) => id).filter(mayView) : null, choice],
    ),
);

export function studyView(staff: Staff): StudyLocals {
  const { scope, school } = staff;
  return {
    students: scope.students.length,
    fewest: FEWEST_STUDENTS,
    limited: scope.limited,
    hasGrades: allowedGrades(staff) !== null,
    mayChooseGrades: school.switches.grades && !scope.limited,
  };
}

async function downloadReport(staff: Staff): Promise<PageReply> {
  const choice = allowedGrades(staff);
  const report = reportFor(staff.scope, staff.stored.key, choice);
  const html = await Promise.race([report, sleep(PATIENCE, null, { ref: false })]);
  if (html === null)
    throw new UserError('The report is still being made. Press the button again in a minute.');
  await auditStaff(staff, {
    action: 'export',
    detail: choice ? 'study report with grades' : 'study report',
  });
  return download('kith-study.html', html);
}

function allowedGrades({ school, stored }: Staff): GradeChoice {
  return school.switches.grades ? stored.settings.grades : null;
}

export const studyRoutes = Router().get(
  '/study/report',
  allow('staff'),
  serve(withClass(downloadReport, { filtered: false })),
);
