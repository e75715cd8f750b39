import { join } from 'node:path';
import { judgeGoal } from '../../server/analysis/goals/judge.ts';
import { readTable } from '../../server/files/table.ts';
import { matchesKeywordRule } from './keyword-rule.ts';

export interface LabelledNote {
  text: string;
  hasGoal: boolean;
}

export interface Score {
  precision: number;
  recall: number;
  f1: number;
  errors: number;
}

export function scoreOf(notes: LabelledNote[], called: boolean[]): Score {
  const count = (hasGoal: boolean, verdict: boolean): number =>
    notes.filter((note, i) => note.hasGoal === hasGoal && called[i] === verdict).length;
  const [found, missed, mistaken] = [count(true, true), count(true, false), count(false, true)];
  return {
    precision: found / (found + mistaken),
    recall: found / (found + missed),
    f1: (2 * found) / (2 * found + missed + mistaken),
    errors: missed + mistaken,
  };
}

/** The shipped model and the keyword rule on the test set, which was written apart and is never fitted. */
export async function scoreTestSet(): Promise<{ notes: number; model: Score; keywords: Score }> {
  const table = await readTable(join(import.meta.dirname, 'test.csv'), [
    { kind: 'notes', required: ['text', 'has_goal'], optional: [] },
  ]);
  const labels = table.column('has_goal');
  const notes = table.column('text').map((text, i) => ({ text, hasGoal: labels[i] === 'true' }));
  return {
    notes: notes.length,
    model: scoreOf(
      notes,
      notes.map(({ text }) => judgeGoal(text).hasGoal),
    ),
    keywords: scoreOf(
      notes,
      notes.map(({ text }) => matchesKeywordRule(text)),
    ),
  };
}
