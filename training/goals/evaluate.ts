import { mean } from 'd3-array';
import type { LabelledNote } from './held-out.ts';

export interface Score {
  precision: number;
  recall: number;
  f1: number;
  errors: number;
  /** The share of the terse goals that were found. */
  terse: number | undefined;
}

export function scoreOf(
  notes: LabelledNote[],
  findsGoal: (text: string, index: number) => boolean,
): Score {
  const called = notes.map(({ text }, index) => findsGoal(text, index));
  const count = (hasGoal: boolean, verdict: boolean): number =>
    notes.filter((note, i) => note.hasGoal === hasGoal && called[i] === verdict).length;
  const [found, missed, mistaken] = [count(true, true), count(true, false), count(false, true)];
  return {
    precision: found / (found + mistaken),
    recall: found / (found + missed),
    f1: (2 * found) / (2 * found + missed + mistaken),
    errors: missed + mistaken,
    terse: mean(notes, ({ isTerse }, i) => (isTerse ? Number(called[i]) : undefined)),
  };
}
