import { setTimeout as sleep } from 'node:timers/promises';
import { Router } from 'express';
import { FEWEST_STUDENTS } from '../../analysis/report/study.ts';
import { gradesOf } from '../../course/grades.ts';
import { memo } from '../../course/memo.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { SECOND } from '../../course/time.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { UserError } from '../../system/user-error.ts';
import { staffPage } from '../frame/frame.ts';
import type { Scope } from '../scope/whole-course.ts';
import { auditStaff, withClass } from '../scope/whole-course.ts';
import type { Staff } from '../scope/whole-course.ts';
import type { renderReport } from './report.ts';
import { allow } from '../shell/guards.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import type { ReportJob } from './report.ts';

/** Proxies give up on a request after about 30 seconds. The work goes on meanwhile. */
const PATIENCE = 25 * SECOND;

type GradeChoice = CourseSettings['grades'];

/** A second click waits for the first, and starts no more work. */
const reportFor = memo((scope: Scope, choice: GradeChoice) =>
  runInProcess<typeof renderReport>(new URL('report', import.meta.url), 'renderReport', [
    jobFor(scope, choice),
  ]),
);

function showStudy(staff: Staff): PageReply {
  const { scope, school } = staff;
  return staffPage(staff, 'study/index', {
    title: 'Study report',
    students: scope.students.length,
    fewest: FEWEST_STUDENTS,
    limited: scope.limited,
    hasGrades: allowedGrades(staff) !== null,
    mayChooseGrades: school.switches.grades && !scope.limited,
  });
}

async function downloadReport(staff: Staff): Promise<PageReply> {
  const choice = allowedGrades(staff);
  const report = reportFor(staff.scope, choice);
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

/** Only the people whom the reader may see, and no text, which would only slow the copying. */
function jobFor({ course, limited, mayView }: Scope, choice: GradeChoice): ReportJob {
  const visible = {
    ...course,
    name: limited ? `${course.name} (your sections)` : course.name,
    people: course.people.filter(({ id }) => mayView(id)),
    posts: course.posts.map((post) => ({ ...post, text: '' })),
  };
  return {
    course: { ...visible, duties: [], goalNotes: [] },
    grades: choice && gradesOf(visible, choice),
  };
}

export const studyRoutes = Router()
  .get('/study', allow('staff'), serve(withClass(showStudy, { filtered: false })))
  .get('/study/report', allow('staff'), serve(withClass(downloadReport, { filtered: false })));
