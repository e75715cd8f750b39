import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { Command } from 'commander';
import { trainWeights, trainWithout } from '../server/analysis/weights.ts';
import { courseAt } from '../server/course/course.ts';
import type { Course } from '../server/course/course.ts';
import { readRecord } from '../server/files/read-record.ts';

const command = new Command('npm run weights --')
  .description('Fits the risk and ranking weights. With no option, replaces the shipped ones.')
  .argument('<files...>', 'posts files, one course each')
  .option('--out <file>', 'write a set for `kith analyze --weights` instead')
  .option('--leave-one-out <folder>', 'write NAME.json, fitted without NAME.csv, for each file')
  .parse();
const { out, leaveOneOut } = command.opts<{ out?: string; leaveOneOut?: string }>();

const courses = new Map<string, Course>();
for (const path of command.args) {
  const { record, lastAt } = await readRecord([path]);
  courses.set(path, courseAt(record, lastAt));
}

async function save(path: string, weights: object): Promise<void> {
  await writeFile(path, `${JSON.stringify(weights, null, 2)}\n`);
  console.error(`Wrote ${path}`);
}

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
