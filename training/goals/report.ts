// Scores the classifier beside the keyword rule: on the test set with --test, and otherwise on what
// may guide a change, which is the development set and cross-validation.
import { range } from 'd3-array';
import { judgeGoal } from '../../server/analysis/goals/judge.ts';
import { goalModelOf } from '../../server/analysis/goals/model.ts';
import { scoreOf } from './evaluate.ts';
import { readExamples } from './examples.ts';
import { fitGoalWeights } from './fit.ts';
import { DEVELOPMENT_NOTES, TEST_NOTES } from './held-out.ts';
import type { LabelledNote } from './held-out.ts';
import { matchesKeywordRule } from './keyword-rule.ts';

const FOLDS = 4;
/** Neighbouring lines are often variations on one pattern, so they are held out together. */
const BLOCK = 4;

function report(
  name: string,
  notes: LabelledNote[],
  findsGoal: (text: string, index: number) => boolean = (text) => judgeGoal(text).hasGoal,
): void {
  console.log(`${name}: ${notes.length} notes`);
  console.table({
    classifier: scoreOf(notes, findsGoal),
    'keyword rule': scoreOf(notes, matchesKeywordRule),
  });
}

function crossValidate(): void {
  const examples = readExamples();
  const foldOf = (index: number): number => Math.floor(index / BLOCK) % FOLDS;
  const models = range(FOLDS).map((fold) =>
    goalModelOf(fitGoalWeights(examples.filter((_, i) => foldOf(i) !== fold))),
  );
  const notes = examples.map(({ text, goals, kind }) => ({
    text,
    hasGoal: goals.length > 0,
    isTerse: goals.length > 0 && kind === 'terse',
  }));
  report('Cross-validation', notes, (text, i) => judgeGoal(text, models[foldOf(i)]).hasGoal);
}

if (process.argv.includes('--test')) report('Test set', TEST_NOTES);
else {
  report('Development set', DEVELOPMENT_NOTES);
  crossValidate();
}
