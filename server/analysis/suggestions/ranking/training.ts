import { sum } from 'd3-array';
import type { Course } from '../../../course/course.ts';
import { memo } from '../../../course/memo.ts';
import { embedStudents } from '../../embedding/student2vec.ts';
import { classifyGoals } from '../../goals/classes.ts';
import { FEATURES } from './features.ts';
import { replay } from './examples.ts';
import { fitListwise } from './listwise.ts';
import type { RankingExample } from './listwise.ts';

const LESSONS_PER_COURSE = 1500;
/** Courses count alike, whatever their size, once they have this many lessons. */
const FULL_SAY = 150;
const SHRINKAGE = 0.05;
/** Keeps the prior proper for a feature that never varied, such as wording in files with no text. */
const LEAST_SPREAD = 0.03;

/** For each feature, its weight in the blend and its standard deviation over the candidates. */
export type RankingWeights = Record<(typeof FEATURES)[number], { weight: number; spread: number }>;

const lessonsOf = memo((course: Course): RankingExample[] => {
  const profiles = { embedding: embedStudents(course), goals: classifyGoals(course) };
  const limits = { since: -Infinity, mostLessons: LESSONS_PER_COURSE };
  const { lessons } = replay(course, profiles, limits);
  const total = sum(lessons, ({ weight, joined }) => weight * joined.length);
  const scale = Math.min(1, lessons.length / FULL_SAY) / total;
  return lessons.map((lesson) => ({ ...lesson, weight: lesson.weight * scale }));
});

/** The blend that best foretells which threads the students of these courses joined. */
export function trainRankingWeights(courses: Course[]): RankingWeights {
  const lessons = courses.flatMap(lessonsOf);
  const spreads = FEATURES.map((_, feature) => spreadOf(lessons, feature));
  const blend = fitListwise(lessons, {
    mean: spreads.map(() => 0),
    precision: spreads.map((spread) => SHRINKAGE * spread ** 2),
  });
  const rounded = (value: number): number => Number(value.toFixed(4));
  return Object.fromEntries(
    FEATURES.map((name, i) => [name, { weight: rounded(blend[i]!), spread: rounded(spreads[i]!) }]),
  ) as RankingWeights;
}

function spreadOf(lessons: RankingExample[], feature: number): number {
  let [count, total, squares] = [0, 0, 0];
  for (const { rows } of lessons) {
    for (let at = feature; at < rows.length; at += FEATURES.length) {
      count++;
      total += rows[at]!;
      squares += rows[at]! ** 2;
    }
  }
  return Math.max(LEAST_SPREAD, Math.sqrt(squares / count - (total / count) ** 2) || 0);
}
