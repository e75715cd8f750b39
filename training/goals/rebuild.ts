import { writeFile } from 'node:fs/promises';
import { readExamples } from './examples.ts';
import { fitGoalWeights } from './fit.ts';

const examples = readExamples();
const weights = fitGoalWeights(examples);
await writeFile(
  new URL('../../server/analysis/goals/weights.json', import.meta.url),
  `${JSON.stringify({ names: [...weights.keys()], weights: [...weights.values()] })}\n`,
);
console.log(`${weights.size} weights from ${examples.length} notes`);
