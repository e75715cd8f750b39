import { Command } from 'commander';
import { readCourseFiles, takesCourseFiles } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printJson } from './output.ts';
import { readWeights, weightsOption } from './weights-file.ts';

type AnalyzeOptions = CourseFileOptions & { weights?: string; json?: boolean };

export const analyzeCommand = takesCourseFiles(new Command('analyze'))
  .description('Find isolated students, and threads for each to join, from files')
  .addOption(weightsOption())
  .option('--json', 'print JSON instead of a table')
  .action(async (paths: string[], options: AnalyzeOptions) => {
    const weights = await readWeights(options.weights);
    const course = await readCourseFiles(paths, options);
    const { fit } = await import('../analysis/fit.ts');
    const { score } = await import('../analysis/score.ts');
    const { analysisAsJson, printAnalysis } = await import('./analysis-output.ts');
    const snapshot = score(course, fit(course, weights));
    if (options.json) printJson(analysisAsJson(course, snapshot));
    else printAnalysis(course, snapshot);
  });
