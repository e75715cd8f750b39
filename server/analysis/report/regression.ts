import { CholeskyDecomposition, Matrix } from '../maths/matrix.ts';
import { standardized } from './standardize.ts';

/** Just enough to pick the smallest solution when there are more inputs than students. */
const RIDGE = 1e-6;

/** Ordinary least squares. */
export const learnRegression = standardized((training) => {
  const transposed = new Matrix(training.map(({ inputs }) => inputs)).transpose();
  const gram = transposed.mmul(transposed.transpose()).add(Matrix.eye(transposed.rows).mul(RIDGE));
  const moments = transposed.mmul(Matrix.columnVector(training.map(({ target }) => target)));
  const weights = new CholeskyDecomposition(gram).solve(moments).to1DArray();
  return (inputs) => inputs.reduce((total, value, axis) => total + value * weights[axis]!, 0);
});
