import { wasm } from '../kernels/skip-gram.generated.ts';
import { createWorkspace } from '../maths/workspace.ts';
import type { Kernel, Workspace } from '../maths/workspace.ts';

/** The functions of kernels/skip-gram.ts. */
type KernelFunction =
  | 'weighSentence'
  | 'countSentence'
  | 'mirrorCounts'
  | 'pullByCounts'
  | 'pullBySliding'
  | 'pushBlock'
  | 'climb';

type Region =
  | 'tokens'
  | 'ends'
  | 'counts'
  | 'masses'
  | 'rows'
  | 'pulls'
  | 'means'
  | 'squares'
  | 'centres'
  | 'candidates'
  | 'scratch';

export type SkipGramSpace = Workspace<KernelFunction, Region>;

const compiled = new WebAssembly.Module(wasm);

/** In a fresh kernel, which is freed like any object. */
export function createSkipGramSpace(words: Record<Region, number>): SkipGramSpace {
  return createWorkspace(
    new WebAssembly.Instance(compiled).exports as Kernel<KernelFunction>,
    words,
  );
}
