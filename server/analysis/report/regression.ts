import { CholeskyDecomposition, Matrix } from '../maths/matrix.ts';
import { standardized } from './standardize.ts';
import { RIDGE_PENALTY } from './thresholds.ts';

/** Ordinary least squares. */
export const learnRegression = standardized((training) => {
  const design = new Matrix(training.map(({ inputs }) => inputs));
  const gram = design.gram().add(Matrix.eye(design.columns).mul(RIDGE_PENALTY));
  const targets = Matrix.columnVector(training.map(({ target }) => target));
  const moments = design.transposeMultiply(targets);
  const weights = new CholeskyDecomposition(gram).solve(moments).to1DArray();
  return (inputs) => inputs.reduce((total, value, axis) => total + value * weights[axis]!, 0);
});
