import { fileURLToPath } from 'node:url';
import ejs from 'ejs';
import { DateTime } from 'luxon';
import type { Study } from '../../analysis/report/study.ts';
import { studyView } from './view.ts';
import type { StudyView } from './view.ts';

export interface ReportLocals extends StudyView {
  name: string;
  date: string;
  hasGrades: boolean;
}

const TEMPLATE = fileURLToPath(new URL('../../../views/study/report.ejs', import.meta.url));

/** The file names no student and loads nothing. */
export function renderStudy(
  study: Study,
  { name, timeZone, hasGrades }: { name: string; timeZone: string; hasGrades: boolean },
): Promise<string> {
  const asOf = DateTime.fromMillis(study.asOf, { zone: timeZone, locale: 'en' });
  const date = asOf.toFormat('d MMMM yyyy');
  const locals: ReportLocals = { ...studyView(study), name, date, hasGrades };
  return ejs.renderFile(TEMPLATE, locals);
}
