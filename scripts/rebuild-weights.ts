import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { Command } from 'commander';
import { weekEndsOf } from '../server/analysis/evaluation/replay.ts';
import { trainWeights, trainWithout } from '../server/analysis/weights.ts';
import { readPastCourses, takesPastCourses } from '../server/cli/input.ts';
import type { CourseFileOptions } from '../server/cli/input.ts';
import { runCommand } from '../server/cli/run.ts';
import { UserError } from '../server/system/user-error.ts';

type WeightsOptions = CourseFileOptions & { out?: string; leaveOneOut?: string };

await runCommand(
  takesPastCourses(new Command('npm run weights --'))
    .description('Fits the risk and ranking weights. With no option, replaces the shipped ones.')
    .option('--out <file>', 'write a set for `kith analyze --weights` instead')
    .option('--leave-one-out <folder>', 'write NAME.json, fitted without NAME.csv, for each file')
    .action(rebuild),
);

async function rebuild(paths: string[], options: WeightsOptions): Promise<void> {
  const { out, leaveOneOut } = options;
  const courses = await readPastCourses(paths, options);
  if ([...courses.values()].every((course) => weekEndsOf(course, 1).length === 0))
    throw new UserError('There is no week to learn from: it takes three weeks of discussion.');
  if (leaveOneOut) {
    await mkdir(leaveOneOut, { recursive: true });
    for (const [path, leftOut] of courses) {
      const weights = trainWithout([...courses.values()], leftOut);
      await save(join(leaveOneOut, `${parse(path).name}.json`), weights);
    }
  } else if (out) {
    await save(out, trainWeights([...courses.values()]));
  } else {
    const { risk, ranking } = trainWeights([...courses.values()]);
    await save('server/analysis/flags/weights.json', risk);
    await save('server/analysis/suggestions/ranking/weights.json', ranking);
  }
}

async function save(path: string, weights: object): Promise<void> {
  await writeFile(path, `${JSON.stringify(weights, null, 2)}\n`);
  console.error(`Wrote ${path}`);
}
