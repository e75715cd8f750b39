import { wasm } from '../kernels/predictors.generated.ts';
import type { Kernel } from '../maths/workspace.ts';

type PredictorKernel = Kernel<'predict' | 'pullTowards' | 'climb' | 'addGram'>;

/** kernels/predictors.ts. One serves all of a study's hundreds of fits, as fresh memory is slow. */
export const kernel = new WebAssembly.Instance(new WebAssembly.Module(wasm))
  .exports as PredictorKernel;
