import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { Course } from '../course/course.ts';
import { UserError } from '../system/user-error.ts';
import { readCourseFiles, takesCourseFiles, wholeNumber } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printable, printJson } from './output.ts';
import { readWeights, weightsOption } from './weights-file.ts';

interface EvaluateOptions extends CourseFileOptions {
  weights?: string;
  leaveOneOut?: boolean;
  weeks: number;
  json?: boolean;
}

export const evaluateCommand = takesCourseFiles(
  new Command('evaluate'),
  'posts or events files (CSV), each of them one past course',
)
  .description('Show how right Kith would have been on past courses, beside simple rules')
  .addOption(weightsOption())
  .addOption(
    new Option('--leave-one-out', 'score each course by weights fitted on the others').conflicts(
      'weights',
    ),
  )
  .option('--weeks <number>', 'replay at most this many weeks of each', wholeNumber(1, 200), 12)
  .option('--json', 'print JSON instead of tables')
  .action(async (given: string[], options: EvaluateOptions) => {
    // A course that is given twice would be among those that its own weights are fitted on.
    const paths = [...new Map(given.map((path) => [resolve(path), path])).values()];
    if (options.leaveOneOut && paths.length < 2) {
      throw new UserError('--leave-one-out needs two courses or more, each in a file of its own.');
    }
    const fixed = await readWeights(options.weights);
    const past: Course[] = [];
    for (const path of paths) past.push(await readCourseFiles([path], options));

    const { acrossCourses, evaluate } = await import('../analysis/evaluation/evaluate.ts');
    const { weekEndsOf } = await import('../analysis/evaluation/replay.ts');
    const { trainWithout } = await import('../analysis/weights.ts');
    const usable = past.filter((course) => weekEndsOf(course, 1).length > 0);
    const needed = 'It takes a week of discussion, and two more weeks to judge it by.';
    if (usable.length === 0) throw new UserError(`There is no week to replay. ${needed}`);
    if (options.leaveOneOut && usable.length < 2) {
      throw new UserError(`--leave-one-out needs two courses with a week to replay. ${needed}`);
    }

    const courses = past.map((course) => {
      const name = printable(course.name);
      const isUsable = usable.includes(course);
      console.error(
        isUsable
          ? `Replaying ${name}...`
          : `kith: warning: ${name} has no week to replay. ${needed}`,
      );
      const weights = options.leaveOneOut && isUsable ? trainWithout(usable, course) : fixed;
      return evaluate(course, weights, options.weeks);
    });
    const overall = acrossCourses(courses.filter(({ weeks }) => weeks > 0));
    if (options.json) printJson({ courses, overall });
    else (await import('./evaluation-output.ts')).printEvaluation(courses, overall);
  });
