import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { discussionsOf } from '../course/discussions.ts';
import { everyStudentOf } from '../course/people.ts';
import { UserError } from '../system/user-error.ts';
import { readCourseFiles, takesCourseFiles } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printable, warn } from './output.ts';
import { readWeights, weightsOption } from './weights-file.ts';

type ExportOptions = CourseFileOptions & { out: string; names?: boolean; weights?: string };

export const exportCommand = takesCourseFiles(new Command('export'))
  .description('Write tidy tables, a data dictionary and a graph, for research')
  .requiredOption('-o, --out <folder>', 'write the files here')
  .option('--names', "add students' names to their ids")
  .addOption(weightsOption())
  .action(async (paths: string[], options: ExportOptions) => {
    const weights = await readWeights(options.weights);
    const course = await readCourseFiles(paths, options);
    const { fit } = await import('../analysis/fit.ts');
    const { score } = await import('../analysis/score.ts');
    const { researchFiles } = await import('../actions/exports/research-files.ts');
    const discussions = discussionsOf(course);
    if (discussions.length === 0)
      warn('participation.csv has no rows: it counts posts under prompts, which take a topic_id.');
    const files = researchFiles(course, score(course, fit(course, weights)), {
      students: everyStudentOf(course),
      discussions,
      hasNames: options.names ?? false,
      idOf: (_kind, id) => id,
    });
    await save(options.out, files, [...paths, options.roster ?? []].flat());
  });

async function save(folder: string, files: Record<string, string>, read: string[]): Promise<void> {
  const resolved = (path: string): Promise<string> => realpath(path).catch(() => path);
  const inputs = await Promise.all(read.map(resolved));
  for (const name of Object.keys(files)) {
    if (inputs.includes(await resolved(join(folder, name))))
      throw new UserError(
        `The export would overwrite ${name}, which it read. Choose another --out.`,
      );
  }
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  } catch (error) {
    throw new UserError(`Cannot save the export: ${(error as Error).message}`);
  }
  console.error(`Saved ${Object.keys(files).join(', ')} in ${printable(folder)}`);
}
