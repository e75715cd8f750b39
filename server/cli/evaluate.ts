import { Command, Option } from 'commander';
import { UserError } from '../system/user-error.ts';
import { readPastCourses, takesPastCourses, wholeNumber } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printable, printJson } from './output.ts';
import { readWeights, weightsOption } from './weights-file.ts';

interface EvaluateOptions extends CourseFileOptions {
  weights?: string;
  leaveOneOut?: boolean;
  weeks: number;
  json?: boolean;
}

export const evaluateCommand = takesPastCourses(new Command('evaluate'))
  .description('Show how right Kith would have been on past courses, beside simple rules')
  .addOption(weightsOption())
  .addOption(
    new Option('--leave-one-out', 'score each course by weights fitted on the others').conflicts(
      'weights',
    ),
  )
  .option('--weeks <number>', 'replay at most this many weeks of each', wholeNumber(1, 200), 12)
  .option('--json', 'print JSON instead of tables')
  .action(async (paths: string[], options: EvaluateOptions) => {
    const fixed = await readWeights(options.weights);
    const past = [...(await readPastCourses(paths, options)).values()];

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
