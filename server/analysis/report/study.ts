// The evaluation of Yu, Pardos and Scott (2020), repeated on one course.
import { cross, deviation, max, mean, median, min } from 'd3-array';
import type { Course } from '../../course/course.ts';
import type { Grades } from '../../course/grades.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import { buildCorpus } from '../embedding/sentences.ts';
import { GROUPINGS } from '../embedding/settings.ts';
import type { EmbeddingSetting } from '../embedding/settings.ts';
import { embedCorpus } from '../embedding/student2vec.ts';
import type { Embedding } from '../embedding/types.ts';
import { crossValidate, gainOver, learnMean } from './cross-validation.ts';
import type { Learner } from './cross-validation.ts';
import { learnNetwork } from './network.ts';
import { learnRegression } from './regression.ts';
import { spearman } from './spearman.ts';
import type { Correlation } from './spearman.ts';
import { targetsOf } from './targets.ts';
import type { Target, TargetName } from './targets.ts';

const SIZES = [8, 32, 64];
const WINDOWS = [5, 20, 40];

/** Five to a fold. With fewer, one student decides the result. */
export const FEWEST_STUDENTS = 20;

export type PredictorKind = 'network' | 'regression';

/** One target under one setting. */
export interface Trial extends Record<PredictorKind, { rmse: number; gain: number }> {
  setting: EmbeddingSetting;
  baselineRmse: number;
}

export interface TargetResult {
  name: TargetName;
  /** Over the students who have a value. Null when too few do. */
  summary: Record<'mean' | 'deviation' | 'min' | 'median' | 'max', number> | null;
  measured: number;
  /** Those who also have a vector under every grouping, so that all settings face the same test. */
  predicted: number;
  /** One for each setting, or none when the students are too few or all alike. */
  trials: Trial[];
}

export interface Study {
  asOf: Time;
  students: number;
  weeks: number;
  targets: TargetResult[];
  /** For each target, with each of those before it. Null where it cannot be told. */
  correlations: (Correlation | null)[][];
}

export function runStudy(course: Course, grades: Map<Id, Grades> | null): Study {
  const corpora = GROUPINGS.map((grouping) => ({
    grouping,
    corpus: buildCorpus(course, grouping),
  }));
  const vocabularies = corpora.map(({ corpus }) => new Set(corpus.ids));
  const targets = targetsOf(course, grades);
  const tests = targets.map((target) => ({
    target,
    cases: [...target.values].filter(([id]) => vocabularies.every((ids) => ids.has(id))),
    trials: [] as Trial[],
  }));
  const feasible = tests.filter(
    ({ cases }) =>
      cases.length >= FEWEST_STUDENTS && cases.some(([, value]) => value !== cases[0]![1]),
  );

  for (const { grouping, corpus } of feasible.length > 0 ? corpora : []) {
    for (const [size, window] of cross(SIZES, WINDOWS)) {
      const setting = { grouping, size, window };
      const embedding = embedCorpus(corpus, setting);
      for (const { cases, trials } of feasible)
        trials.push({ setting, ...predict(cases, embedding) });
    }
  }
  return {
    asOf: course.asOf,
    students: studentsOf(course).length,
    weeks: weeksOf(course).length,
    targets: tests.map(({ target: { name, values }, cases, trials }) => ({
      name,
      summary: summarise([...values.values()]),
      measured: values.size,
      predicted: cases.length,
      trials,
    })),
    correlations: targets.map((row, index) =>
      targets.slice(0, index).map((column) => correlate(row, column)),
    ),
  };
}

function predict(cases: [Id, number][], embedding: Embedding): Omit<Trial, 'setting'> {
  const examples = cases.map(([id, target]) => ({ inputs: embedding.get(id)!, target }));
  const baselineRmse = crossValidate(examples, learnMean);
  const judge = (learn: Learner): Trial[PredictorKind] => {
    const rmse = crossValidate(examples, learn);
    return { rmse, gain: gainOver(baselineRmse, rmse) };
  };
  return { baselineRmse, network: judge(learnNetwork), regression: judge(learnRegression) };
}

function summarise(values: number[]): TargetResult['summary'] {
  if (values.length < FEWEST_STUDENTS) return null;
  return {
    mean: mean(values)!,
    deviation: deviation(values)!,
    min: min(values)!,
    median: median(values)!,
    max: max(values)!,
  };
}

function correlate(a: Target, b: Target): Correlation | null {
  const ids = [...a.values.keys()].filter((id) => b.values.has(id));
  if (ids.length < FEWEST_STUDENTS) return null;
  return spearman(
    ids.map((id) => a.values.get(id)!),
    ids.map((id) => b.values.get(id)!),
  );
}
