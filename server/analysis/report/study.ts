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
import { spearman } from './spearman.ts';
import type { Correlation } from './spearman.ts';
import { targetsOf } from './targets.ts';
import type { Target, TargetName } from './targets.ts';
import { trialsOf } from './trials.ts';
import type { Experiment, Trial } from './trials.ts';

const SIZES = [8, 32, 64];
const WINDOWS = [5, 20, 40];

/** Five to a fold. With fewer, one student decides the result. */
export const FEWEST_STUDENTS = 20;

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

/** The experiments are independent, so a caller may run them side by side. */
interface StudyPlan {
  experiments: Experiment[];
  /** Takes the trials of each experiment, in their order. */
  conclude: (trials: Trial[][]) => Study;
}

export function runStudy(course: Course, grades: Map<Id, Grades> | null): Study {
  const { experiments, conclude } = planStudy(course, grades);
  return conclude(experiments.map(trialsOf));
}

export function planStudy(course: Course, grades: Map<Id, Grades> | null): StudyPlan {
  const corpora = GROUPINGS.map((grouping) => ({
    grouping,
    corpus: buildCorpus(course, grouping),
  }));
  const vocabularies = corpora.map(({ corpus }) => new Set(corpus.ids));
  const targets = targetsOf(course, grades);
  const tests = targets.map((target) => ({
    target,
    cases: [...target.values].filter(([id]) => vocabularies.every((ids) => ids.has(id))),
  }));
  const feasible = tests.filter(
    ({ cases }) =>
      cases.length >= FEWEST_STUDENTS && cases.some(([, value]) => value !== cases[0]![1]),
  );

  const experiments = cross(
    feasible.length > 0 ? corpora : [],
    cross(SIZES, WINDOWS),
    ({ grouping, corpus }, [size, window]) => ({
      corpus,
      setting: { grouping, size, window },
      targets: feasible.map(({ cases }) => cases),
    }),
  );
  const conclude = (trials: Trial[][]): Study => ({
    asOf: course.asOf,
    students: studentsOf(course).length,
    weeks: weeksOf(course).length,
    targets: tests.map((test) => ({
      name: test.target.name,
      summary: summarise([...test.target.values.values()]),
      measured: test.target.values.size,
      predicted: test.cases.length,
      trials: trials.flatMap((ofSetting) => ofSetting[feasible.indexOf(test)] ?? []),
    })),
    correlations: targets.map((row, index) =>
      targets.slice(0, index).map((column) => correlate(row, column)),
    ),
  });
  return { experiments, conclude };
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
