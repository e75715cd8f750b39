import type * as MlMatrix from 'ml-matrix';
import { loadPackage } from '../packages.ts';

export const { CholeskyDecomposition, covariance, EigenvalueDecomposition, Matrix } = loadPackage(
  'ml-matrix',
) as typeof MlMatrix;
