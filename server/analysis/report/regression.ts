import { CholeskyDecomposition, Matrix } from '../maths/matrix.ts';
import { createWorkspace, roundUp } from '../maths/workspace.ts';
import type { Learner } from './cross-validation.ts';
import { kernel } from './kernel.ts';
import { standardOf } from './standardize.ts';
import { RIDGE_PENALTY } from './thresholds.ts';

/** Ordinary least squares. The target is one more column, so one pass gives all the sums. */
export const learnRegression: Learner = (training, unseen) => {
  const { write, rescale, restore } = standardOf(training);
  const size = training[0]!.inputs.length;
  const [count, width] = [roundUp(training.length, 4), roundUp(size + 1, 2)];
  const { buffer, at } = createWorkspace(kernel, { rows: 2 * count * width, sums: 2 * width ** 2 });
  const cells = new Float64Array(buffer, at.rows, count * width);
  training.forEach(({ inputs, target }, row) => {
    write(inputs, cells, row * width);
    cells[row * width + size] = rescale(target);
  });
  kernel.addGram(at.rows, count, width, at.sums);

  const sums = new Float64Array(buffer, at.sums, width ** 2);
  const gram = Matrix.eye(size, size, RIDGE_PENALTY);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const value = gram.get(i, j) + sums[i * width + j]!;
      gram.set(i, j, value).set(j, i, value);
    }
  }
  const moments = Matrix.columnVector(sums.subarray(size * width, size * width + size));
  const weights = new CholeskyDecomposition(gram).solve(moments).to1DArray();
  return unseen.map((inputs) => {
    write(inputs, cells, 0);
    return restore(weights.reduce((total, weight, axis) => total + weight * cells[axis]!, 0));
  });
};
