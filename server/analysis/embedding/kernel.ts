import { wasm } from '../kernels/skip-gram.generated.ts';

type KernelFunction =
  | 'weighSentence'
  | 'countSentence'
  | 'mirrorCounts'
  | 'pullByCounts'
  | 'pullBySliding'
  | 'pushBlock'
  | 'climb';

/** The functions of kernels/skip-gram.ts. Arrays are passed by address. */
type SkipGramKernel = Record<KernelFunction, (...values: number[]) => void>;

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

export interface Workspace {
  kernel: SkipGramKernel;
  buffer: ArrayBuffer;
  /** The address of each region. */
  at: Record<Region, number>;
}

const PAGE_BYTES = 65_536;
const ALIGNMENT = 64;

const compiled = new WebAssembly.Module(wasm);

/** A fresh kernel with zeroed regions of so many 4-byte words each. It is freed like any object. */
export function createWorkspace(words: Record<Region, number>): Workspace {
  const at = { ...words };
  let end = 0;
  for (const region of Object.keys(words) as Region[]) {
    at[region] = end;
    end += Math.ceil((4 * words[region]) / ALIGNMENT) * ALIGNMENT;
  }
  const kernel = new WebAssembly.Instance(compiled).exports as SkipGramKernel & {
    memory: WebAssembly.Memory;
  };
  kernel.memory.grow(Math.ceil(end / PAGE_BYTES));
  return { kernel, buffer: kernel.memory.buffer, at };
}
