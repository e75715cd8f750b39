import { range } from 'd3-array';
import { judgeGoal } from '../../server/analysis/goals/judge.ts';
import { scoreOf, scoreTestSet } from './evaluate.ts';
import { readExamples } from './examples.ts';
import { fitGoalWeights } from './fit.ts';
import { matchesKeywordRule } from './keyword-rule.ts';

const FOLDS = 4;
/** Neighbouring lines are often variations on one pattern, so they are held out together. */
const BLOCK = 4;

const examples = readExamples();
const foldOf = (index: number): number => Math.floor(index / BLOCK) % FOLDS;
const models = range(FOLDS).map((fold) =>
  fitGoalWeights(examples.filter((_, i) => foldOf(i) !== fold)),
);
const notes = examples.map(({ text, goals }) => ({ text, hasGoal: goals.length > 0 }));
const test = await scoreTestSet();

console.table({
  [`model, cross-validated on ${notes.length} notes`]: scoreOf(
    notes,
    notes.map(({ text }, i) => judgeGoal(text, models[foldOf(i)]).hasGoal),
  ),
  'keyword rule, on the same notes': scoreOf(
    notes,
    notes.map(({ text }) => matchesKeywordRule(text)),
  ),
  [`model, on ${test.notes} test notes`]: test.model,
  'keyword rule, on the test notes': test.keywords,
});
