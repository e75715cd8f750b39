import { fileURLToPath } from 'node:url';
import ejs from 'ejs';
import { DateTime } from 'luxon';
import { runStudy } from '../../analysis/report/study.ts';
import type { Study } from '../../analysis/report/study.ts';
import type { Course } from '../../course/course.ts';
import type { Grades } from '../../course/grades.ts';
import type { Id } from '../../course/record.ts';
import { studyView } from './view.ts';
import type { StudyView } from './view.ts';

export interface ReportJob {
  course: Course;
  grades: Map<Id, Grades> | null;
}

export interface ReportLocals extends StudyView {
  name: string;
  date: string;
  hasGrades: boolean;
}

const TEMPLATE = fileURLToPath(new URL('../../../views/study/report.ejs', import.meta.url));

/** Runs the study, which takes seconds. The file names no student and loads nothing. */
export function renderReport({ course, grades }: ReportJob): Promise<string> {
  const { name, calendar } = course;
  const about = { name, timeZone: calendar.timeZone, hasGrades: grades !== null };
  return renderStudy(runStudy(course, grades), about);
}

export function renderStudy(
  study: Study,
  { name, timeZone, hasGrades }: { name: string; timeZone: string; hasGrades: boolean },
): Promise<string> {
  const asOf = DateTime.fromMillis(study.asOf, { zone: timeZone, locale: 'en' });
  const date = asOf.toFormat('d MMMM yyyy');
  const locals: ReportLocals = { ...studyView(study), name, date, hasGrades };
  return ejs.renderFile(TEMPLATE, locals);
}
