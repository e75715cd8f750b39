import { Command } from 'commander';
import type { Weights } from '../analysis/weights.ts';
import { UserError } from '../system/user-error.ts';
import { readCourseFiles, takesCourseFiles } from './input.ts';
import type { CourseFileOptions } from './input.ts';
import { printJson } from './output.ts';

type AnalyzeOptions = CourseFileOptions & { weights?: string; json?: boolean };

export const analyzeCommand = takesCourseFiles(new Command('analyze'))
  .description('Find isolated students, and threads for each to join, from files')
  .option('--weights <file>', 'start from these weights instead of the shipped ones')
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

async function readWeights(path: string | undefined): Promise<Weights> {
  if (path === undefined) return (await import('../analysis/weights.ts')).SHIPPED_WEIGHTS;
  const { weightsSchema } = await import('../analysis/weights-schema.ts');
  const { readText } = await import('../files/text.ts');
  const refusal = (cause: string): UserError =>
    new UserError(`${path} is not a weights file (${cause}). Make one with npm run weights.`);
  const text = await readText(path);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw refusal('it is not JSON');
  }
  const { data, error } = weightsSchema.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw refusal(`${issue?.path.join('.') || 'top level'}: ${issue?.message ?? 'invalid'}`);
}
