import { Command } from 'commander';
import { readCourseFiles, takesCourseFiles } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printJson, printTable } from './output.ts';

export const pathsCommand = takesCourseFiles(new Command('paths'))
  .description("Learn the states that students' weeks fall into, and the moves between them")
  .option('--json', 'print the whole model as JSON instead of a table')
  .action(async (files: string[], options: CourseFileOptions & { json?: boolean }) => {
    const course = await readCourseFiles(files, options);
    const { learnPaths } = await import('../analysis/paths/learn.ts');
    const paths = learnPaths(course);
    if (options.json) printJson(paths);
    else if (paths.status === 'too-little-text') {
      console.log(
        `Too little text to learn paths from: ${paths.words} words in ${paths.weeks} student-weeks.`,
      );
    } else {
      printTable(
        ['State', 'Weeks', 'Documents', 'Telling words'],
        paths.states.map(({ weeks, documentTypes, words }, state) => [
          state + 1,
          weeks,
          Object.entries(documentTypes)
            .sort(([, a], [, b]) => b - a)
            .slice(0, 2)
            .map(([type, share]) => `${Math.round(100 * share)}% ${type}`)
            .join(', '),
          words.join(' '),
        ]),
      );
    }
  });
