import type { studyCourse } from '../actions/records/study-course.ts';
import { beginReport, finishReport } from '../store/study-reports.ts';
import { MOST_CRASHES } from '../store/work.ts';
import { log } from '../system/log.ts';
import { UserError } from '../system/user-error.ts';
import { runInProcess } from './processes.ts';
import { withinDeadline } from './run-end.ts';

const STUDY = new URL('../actions/records/study-course', import.meta.url);
const FAILED =
  'Kith could not make the report. The course may be too large for its server: tell your Canvas admin.';

/** Leaves the study, or why there is none, for the page to collect. Throws if it was handed back. */
export async function makeReport(reportId: string, signal: AbortSignal): Promise<void> {
  const report = await beginReport(reportId);
  if (!report) return;
  if (report.attempts > MOST_CRASHES) return finishReport(reportId, { failure: FAILED });
  const { courseKey, sectionLimit, grades } = report;
  try {
    const study = await withinDeadline(signal, (limited) =>
      runInProcess<typeof studyCourse>(STUDY, 'studyCourse', [courseKey, sectionLimit, grades], {
        signal: limited,
      }),
    );
    await finishReport(reportId, { study });
  } catch (error) {
    signal.throwIfAborted();
    log.warn({ course: courseKey, err: error }, 'study report failed');
    await finishReport(reportId, { failure: error instanceof UserError ? error.message : FAILED });
  }
}
