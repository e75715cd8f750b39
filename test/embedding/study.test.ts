import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { randomLcg } from 'd3-random';
import {
  crossValidate,
  gainOver,
  learnMean,
} from '../../server/analysis/report/cross-validation.ts';
import type { Learner } from '../../server/analysis/report/cross-validation.ts';
import { learnNetwork } from '../../server/analysis/report/network.ts';
import { learnRegression } from '../../server/analysis/report/regression.ts';
import { spearman } from '../../server/analysis/report/spearman.ts';
import { listAudit } from '../../server/store/audit.ts';
import { Courses } from '../../server/store/courses.ts';
import { updateSchool } from '../../server/store/schools.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';

describe('the models', () => {
  function gainOn(targetOf: (inputs: number[], noise: number) => number, learn: Learner) {
    const random = randomLcg(0.1);
    const examples = range(200).map(() => {
      const inputs = range(4).map(() => random() - 0.5);
      return { inputs, target: targetOf(inputs, random()) };
    });
    return gainOver(crossValidate(examples, learnMean), crossValidate(examples, learn));
  }

  test('regression finds a line, and only the network finds a bend', () => {
    expect(gainOn(([a, b]) => 100 + 3 * a! - b!, learnRegression)).toBeCloseTo(1, 4);
    expect(gainOn(([a]) => Math.abs(a!), learnRegression)).toBeLessThan(0.02);
    expect(gainOn(([a]) => Math.abs(a!), learnNetwork)).toBeGreaterThan(0.7);
  });

  test('neither gains on noise', () => {
    for (const learn of [learnRegression, learnNetwork])
      expect(gainOn((_, noise) => noise, learn)).toBeLessThan(0.02);
  });

  test("Spearman's rho and p equal SciPy's, ties included", () => {
    const [xs, ys] = [
      [1, 2, 2, 4, 5, 6, 7, 7, 9],
      [2, 1, 4, 4, 3, 9, 4, 8, 5],
    ];
    expect(spearman(xs, ys)).toEqual({
      rho: expect.closeTo(0.7094276, 6),
      p: expect.closeTo(0.0323165, 6),
      count: 9,
    });
    expect(spearman(xs.slice(1), ys.slice(0, -1).reverse())).toEqual({
      rho: expect.closeTo(-0.6914107, 6),
      p: expect.closeTo(0.0575118, 6),
      count: 8,
    });
    expect(
      spearman(
        xs,
        xs.map(() => 1),
      ),
    ).toBeNull();
  });
});

describe('the download', () => {
  let stack: Stack;
  beforeAll(async () => {
    const switches = { grades: true, submissions: true, messaging: false, optOutStopsFlags: false };
    stack = await startStack({
      sample: { students: 18, weeks: 4, sections: 2 },
      school: { switches },
    });
    await stack.connect();
  });
  afterAll(() => stack.stop());
  restoreBeforeEach(() => stack);
  const reportFor = async (userId: string) => (await stack.launch(userId)).get('/study/report');
  const studentsIn = ({ text }: { text: string }) => Number(/Students: (\d+)/.exec(text)?.[1]);

  test('covers only the sections that its reader may see, and is audited', async () => {
    const [whole, limited] = [
      await reportFor(stack.cast.teacher),
      await reportFor(stack.cast.limitedTa),
    ];
    expect(whole.headers.get('content-disposition')).toMatch(/attachment.*kith-study\.html/);
    expect(studentsIn(limited)).toBeGreaterThan(0);
    expect(studentsIn(limited)).toBeLessThan(studentsIn(whole));
    const entries = await listAudit(stack.school.id, { userId: stack.cast.limitedTa });
    expect(entries).toEqual([
      expect.objectContaining({ action: 'export', detail: 'study report' }),
    ]);
  });

  test('has grades only while both the instructor and the school allow them', async () => {
    const reportText = async () => (await reportFor(stack.cast.teacher)).text;
    expect(await reportText()).not.toMatch(/Final score/);

    const grades = { firstAssignmentId: '1', secondAssignmentId: '2' };
    await Courses.updateOne({ key: (await stack.stored()).key }, { 'settings.grades': grades });
    await stack.sync();
    expect(await reportText()).toMatch(/Final score\. It takes 20 students/);

    await updateSchool(stack.school.id, { switches: { ...stack.school.switches, grades: false } });
    expect(await reportText()).not.toMatch(/Final score/);
  });
});
