import { writeFile } from 'node:fs/promises';
import { Command, Option } from 'commander';
import type { Study } from '../analysis/report/study.ts';
import type { Course } from '../course/course.ts';
import type { Grades } from '../course/grades.ts';
import { isStudent } from '../course/people.ts';
import type { Id } from '../course/record.ts';
import { UserError } from '../system/user-error.ts';
import { readCourseFiles, takesCourseFiles } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printJson, warn } from './output.ts';
import { mapOnCores } from './threads.ts';

type ReportOptions = CourseFileOptions & { grades?: string; out?: string; json?: boolean };

const TERMINAL_OUT = 'kith-study.html';
/** With fewer, a thread would take longer to warm up than it saves. */
const STUDENTS_PER_THREAD = 100;

export const reportCommand = takesCourseFiles(new Command('report'))
  .description('Repeat the student2vec study on a course, as one HTML file')
  .option('--grades <file>', 'also predict these grades (CSV)')
  .option(
    '-o, --out <file>',
    `save it here (default: standard output, or ${TERMINAL_OUT} at a terminal)`,
  )
  .addOption(new Option('--json', 'print the figures as JSON instead').conflicts('out'))
  .action(async (paths: string[], options: ReportOptions) => {
    const { out = process.stdout.isTTY ? TERMINAL_OUT : undefined } = options;
    // A slip such as `--out *.csv` must not overwrite a data file.
    if (out !== undefined && !/\.html?$/i.test(out))
      throw new UserError('--out must name an .html file.');
    const course = await readCourseFiles(paths, options);
    const grades =
      options.grades === undefined ? null : await readCourseGrades(options.grades, course, options);

    console.error('Training and testing 27 settings...');
    const study = await studyOnCores(course, grades);
    if (options.json) {
      printJson({ ...study, asOf: new Date(course.asOf).toISOString() });
      return;
    }
    const { renderStudy } = await import('../pages/study/report.ts');
    const { name, calendar } = course;
    const about = { name, timeZone: calendar.timeZone, hasGrades: grades !== null };
    const html = await renderStudy(study, about);
    if (out === undefined) process.stdout.write(html);
    else await save(out, html);
  });

async function studyOnCores(course: Course, grades: Map<Id, Grades> | null): Promise<Study> {
  const { planStudy } = await import('../analysis/report/study.ts');
  const { experiments, conclude } = planStudy(course, grades);
  const worth = course.people.length / STUDENTS_PER_THREAD;
  return conclude(await mapOnCores('runExperiment', experiments, worth));
}

async function readCourseGrades(
  path: string,
  course: Course,
  { encoding }: ReportOptions,
): Promise<Map<Id, Grades>> {
  const { readGrades } = await import('../files/grades.ts');
  const grades = await readGrades(path, { encoding, warn });
  const strangers = [...grades.keys()].filter((id) => !isStudent(course, id)).length;
  if (strangers === grades.size) {
    throw new UserError(
      `${path} has grades for no student of this course. Use the same ids as in its other files.`,
    );
  }
  if (strangers > 0) {
    warn(
      `${path}: left out ${strangers} of ${grades.size} ids, which are no student's in the other files.`,
    );
  }
  return grades;
}

async function save(path: string, html: string): Promise<void> {
  try {
    await writeFile(path, html);
  } catch (error) {
    throw new UserError(`Cannot save the report: ${(error as Error).message}`);
  }
  console.error(`Saved ${path}`);
}
