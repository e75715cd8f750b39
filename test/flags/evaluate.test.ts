import { expect, test } from '@jest/globals';
import { averagePrecision } from '../../server/analysis/evaluation/card-figures.ts';
import { acrossCourses, evaluate } from '../../server/analysis/evaluation/evaluate.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { courseAt } from '../../server/course/course.ts';
import { at, tidyClass } from './courses.ts';

test('the figures of a class whose future is known', () => {
  // s3 leaves for good after three weeks, and s5 misses the second and comes back.
  const record = tidyClass({
    posts: (id, week) => (id === 's3' ? week < 3 : id !== 's5' || week !== 1),
  });
  const result = evaluate(courseAt(record, at(8)), SHIPPED_WEIGHTS, 12);
  expect(result).toMatchObject({ students: 20, weeks: 6 });
  expect(result.flags.filter(({ students }) => students > 0)).toEqual([
    { kind: 'fading', students: 1, right: 1, anyone: 4 / 120 },
    { kind: 'slipping', students: 2, right: 1, anyone: 4 / 120 },
  ]);
  // s3 is listed as weeks 4, 5 and 6 end, and only at the first of those is still posting.
  expect(result.shortList).toMatchObject({ length: 4 / 6, right: 3 / 4 });
  expect(result.shortList.timely).toBeCloseTo(0.1 / 6);
  expect(result.risk).toMatchObject({ cases: 120, isolated: 4 / 120 });
  expect(result.risk.brierBase).toBeCloseTo((4 * 0.95) / 120);
  expect(result.risk.brier).toBeLessThan(result.risk.brierBase);
  expect(result.cards).toMatchObject({ cases: 0, map: null });

  const other = { ...result, risk: { ...result.risk, cases: 20, auc: null } };
  const overall = acrossCourses([result, other]);
  expect(overall.risk).toMatchObject({ cases: 70, auc: result.risk.auc });
  expect(overall.flags.find(({ kind }) => kind === 'slipping')).toMatchObject({
    students: 4,
    right: 2,
  });
});

test('average precision rewards early hits among the first five', () => {
  const ranking = ['a', 'b', 'c', 'd', 'e', 'f'];
  expect(averagePrecision(ranking, new Set(['a', 'c']))).toBeCloseTo((1 + 2 / 3) / 2);
  expect(averagePrecision(ranking, new Set(['f']))).toBe(0);
  expect(averagePrecision(ranking, new Set(ranking))).toBe(1);
});
