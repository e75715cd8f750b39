import { z } from 'zod';
import { checkReportText, verdictSummary } from '../../actions/schools/check-course.ts';
import type { checkCourse } from '../../actions/schools/check-course.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { beginCheck, CHECK_DEADLINE, endCheck, findCheck } from '../../store/course-checks.ts';
import type { CourseCheck } from '../../store/course-checks.ts';
import { findCourse } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { download, notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage, schoolCourse } from './frame.ts';

const TASK = new URL('../../actions/schools/check-course', import.meta.url);
const CUT_SHORT =
  'The check did not finish. Try again, or use `kith doctor --course` on the server.';

async function run(
  { config, school }: PageContext,
  stored: StoredCourse,
  check: CourseCheck,
): Promise<void> {
  const signal = AbortSignal.timeout(CHECK_DEADLINE);
  try {
    const args: Parameters<typeof checkCourse> = [config, school, stored];
    const report = await runInProcess<typeof checkCourse>(TASK, 'checkCourse', args, { signal });
    await endCheck(check, { report });
  } catch (error) {
    log.warn({ course: stored.key, err: error }, 'course check failed');
    await endCheck(check, { error: error instanceof UserError ? error.message : CUT_SHORT });
  }
}

/** A large course takes longer than a proxy waits, so the page asks again until the report is there. */
export async function startCheck(context: PageContext): Promise<PageReply> {
  const { school, form } = context;
  const stored = await schoolCourse(school.id, parse(z.object({ course: text }), form).course);
  const check = await beginCheck(stored);
  if (check) {
    run(context, stored, check).catch((error: unknown) => {
      log.error({ course: stored.key, err: error }, 'course check not saved');
    });
  } else if ((await findCheck(school.id))?.courseKey !== stored.key) {
    throw new UserError('Another course is being checked. Try again when that has finished.');
  }
  return redirect('/admin/check');
}

export async function showCheck(context: PageContext): Promise<PageReply> {
  const check = await findCheck(context.school.id);
  const isLost = check?.endedAt === null && context.now > check.startedAt + CHECK_DEADLINE;
  return adminPage(context, 'admin/check', {
    title: 'Course check',
    check: isLost ? { ...check, endedAt: context.now, error: CUT_SHORT } : check,
    courseName: (check && (await findCourse(check.courseKey))?.name) ?? '',
    summary: verdictSummary(check?.report ?? []),
  });
}

export async function downloadCheck({ school }: PageContext): Promise<PageReply> {
  const report = (await findCheck(school.id))?.report ?? [];
  if (report.length === 0) throw notFound('There is no report yet.');
  return download('kith-check.txt', `${checkReportText(report)}\n`);
}
