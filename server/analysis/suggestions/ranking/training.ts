import { sum } from 'd3-array';
import type { Course } from '../../../course/course.ts';
import { memo } from '../../../course/memo.ts';
import { embedStudents } from '../../embedding/student2vec.ts';
import { classifyGoals } from '../../goals/classes.ts';
import { FEATURES } from './features.ts';
import { replay } from './examples.ts';
import { fitListwise } from './listwise.ts';
import type { RankingExample } from './listwise.ts';
import { EXAMPLES_PER_COURSE, LEAST_SPREAD, SHRINKAGE } from '../thresholds.ts';

/** For each feature, its weight in the blend and its standard deviation over the candidates. */
export type RankingWeights = Record<(typeof FEATURES)[number], { weight: number; spread: number }>;

const examplesOf = memo((course: Course): RankingExample[] => {
  const profiles = { embedding: embedStudents(course), goals: classifyGoals(course) };
  const limits = { since: -Infinity, mostExamples: EXAMPLES_PER_COURSE.most };
  const { examples } = replay(course, profiles, limits);
  const total = sum(examples, ({ weight, joined }) => weight * joined.length);
  const scale = Math.min(1, examples.length / EXAMPLES_PER_COURSE.enough) / total;
  return examples.map((example) => ({ ...example, weight: example.weight * scale }));
});

/** The blend that best foretells which threads the students of these courses joined. */
export function trainRankingWeights(courses: Course[]): RankingWeights {
  const examples = courses.flatMap(examplesOf);
  const spreads = FEATURES.map((_, feature) => spreadOf(examples, feature));
  const blend = fitListwise(examples, {
    mean: spreads.map(() => 0),
    precision: spreads.map((spread) => SHRINKAGE * spread ** 2),
  });
  const rounded = (value: number): number => Number(value.toFixed(4));
  return Object.fromEntries(
    FEATURES.map((name, i) => [name, { weight: rounded(blend[i]!), spread: rounded(spreads[i]!) }]),
  ) as RankingWeights;
}

function spreadOf(examples: RankingExample[], feature: number): number {
  let [count, total, squares] = [0, 0, 0];
  for (const { rows } of examples) {
    for (let at = feature; at < rows.length; at += FEATURES.length) {
      count++;
      total += rows[at]!;
      squares += rows[at]! ** 2;
    }
  }
  return Math.max(LEAST_SPREAD, Math.sqrt(squares / count - (total / count) ** 2) || 0);
}
