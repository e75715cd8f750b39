import { Command, Option } from 'commander';
import { GROUPINGS, PAPER_SETTING } from '../analysis/embedding/settings.ts';
import type { EmbeddingSetting } from '../analysis/embedding/settings.ts';
import { studentsOf } from '../course/people.ts';
import { readCourseFiles, takesCourseFiles, wholeNumber } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printJson, printTable } from './output.ts';

type EmbedOptions = CourseFileOptions & EmbeddingSetting & { json?: boolean };

const MAX_SIZE = 1024;
const MAX_WINDOW = 1000;

export const embedCommand = takesCourseFiles(new Command('embed'))
  .description('Learn a student2vec vector for each student')
  .option('--size <n>', 'numbers in a vector', wholeNumber(1, MAX_SIZE), PAPER_SETTING.size)
  .option(
    '--window <n>',
    'neighbours on each side',
    wholeNumber(1, MAX_WINDOW),
    PAPER_SETTING.window,
  )
  .addOption(
    new Option('--grouping <name>', 'which activities share a sentence')
      .choices(GROUPINGS)
      .default(PAPER_SETTING.grouping),
  )
  .option('--json', 'print JSON instead of a table')
  .action(async (paths: string[], options: EmbedOptions) => {
    const course = await readCourseFiles(paths, options);
    const { embedStudents } = await import('../analysis/embedding/student2vec.ts');
    const embedding = embedStudents(course, options);
    const students = studentsOf(course);
    const vectors = students.flatMap(({ id }) => {
      const vector = embedding.get(id);
      return vector ? [[id, vector] as const] : [];
    });
    if (vectors.length < students.length) {
      console.error(
        `kith: no vector for ${students.length - vectors.length} of ${students.length} students, who never did the same kind of thing as a classmate in the same week.`,
      );
    }
    if (options.json) printJson({ vectors: Object.fromEntries(vectors) });
    else {
      printTable(
        ['Student', ...Array.from({ length: options.size }, (_, index) => String(index + 1))],
        vectors.map(([id, vector]) => [id, ...vector.map((value) => value.toFixed(3))]),
      );
    }
  });
