import { setTimeout as sleep } from 'node:timers/promises';
import { Router } from 'express';
import { FEWEST_STUDENTS } from '../../analysis/report/study.ts';
import { SECOND } from '../../course/time.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { digestOf } from '../../store/rebuildable/collection.ts';
import { deleteReports, findReport, requestReport } from '../../store/study-reports.ts';
import type { ReportRequest, StudyReport } from '../../store/study-reports.ts';
import { UserError } from '../../system/user-error.ts';
import { auditStaff, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import type { StudyLocals } from './locals.ts';
import type { renderStudy } from './report.ts';

/** Proxies give up on a request after about 30 seconds. The work goes on meanwhile. */
const PATIENCE = 25 * SECOND;
const POLL = SECOND / 4;

/** New posts do not call for a new report: in a large course they come faster than it is made. */
function requestOf({ school, stored, sectionLimit }: Staff): ReportRequest {
  const grades = school.switches.grades ? stored.settings.grades : null;
  const key = digestOf([sectionLimit, stored.settings, school.switches]);
  return { courseKey: stored.key, key, sectionLimit, grades };
}

export async function studyLocals(staff: Staff): Promise<StudyLocals> {
  const { scope, school } = staff;
  const request = requestOf(staff);
  const report = await findReport(request);
  return {
    students: scope.students.length,
    fewest: FEWEST_STUDENTS,
    limited: scope.limited,
    hasGrades: request.grades !== null,
    mayChooseGrades: school.switches.grades && !scope.limited,
    isUnderWay: report?.study === null && report.failure === null,
    readyAsOf: report?.study?.asOf ?? null,
  };
}

/** Null if it has not ended in time. */
async function awaitReport(request: ReportRequest): Promise<StudyReport | null> {
  const deadline = Date.now() + PATIENCE;
  while (Date.now() < deadline) {
    const report = await findReport(request);
    if (report?.study ?? report?.failure) return report;
    await sleep(POLL);
  }
  return null;
}

async function downloadReport(staff: Staff): Promise<PageReply> {
  const { course, scope } = staff;
  const request = requestOf(staff);
  await requestReport(request);
  const report = await awaitReport(request);
  if (!report) {
    throw new UserError(
      'The report is still being made, and you can leave this page. Press the button again in a few minutes.',
    );
  }
  if (!report.study) {
    await deleteReports({ id: report.id });
    throw new UserError(report.failure ?? '');
  }
  const about = {
    name: scope.limited ? `${course.name} (your sections)` : course.name,
    timeZone: course.calendar.timeZone,
    hasGrades: request.grades !== null,
  };
  // Drawing its charts would hold up other pages.
  const html = await runInProcess<typeof renderStudy>(
    new URL('report', import.meta.url),
    'renderStudy',
    [report.study, about],
  );
  await auditStaff(staff, {
    action: 'export',
    detail: about.hasGrades ? 'study report with grades' : 'study report',
  });
  return download('kith-study.html', html);
}

export const studyRoutes = Router().get(
  '/study/report',
  allow('staff'),
  serve(withClass(downloadReport, { filtered: false })),
);
