/** The exports of a compiled kernel. Arrays are passed by address. */
export type Kernel<Name extends string> = Record<Name, (...values: number[]) => void> & {
  memory: WebAssembly.Memory;
};

export interface Workspace<Name extends string, Region extends string> {
  kernel: Kernel<Name>;
  buffer: ArrayBuffer;
  /** The address of each region. */
  at: Record<Region, number>;
}

const PAGE_BYTES = 65_536;
const ALIGNMENT = 64;

export function roundUp(count: number, step: number): number {
  return step * Math.ceil(count / step);
}

/** Divides the kernel's memory anew, into zeroed regions of so many 4-byte words each. */
export function createWorkspace<Name extends string, Region extends string>(
  kernel: Kernel<Name>,
  words: Record<Region, number>,
): Workspace<Name, Region> {
  const at = { ...words };
  let end = 0;
  for (const region of Object.keys(words) as Region[]) {
    at[region] = end;
    end += roundUp(4 * words[region], ALIGNMENT);
  }
  const { memory } = kernel;
  const lacking = end - memory.buffer.byteLength;
  new Uint8Array(memory.buffer).fill(0, 0, end);
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE_BYTES));
  return { kernel, buffer: memory.buffer, at };
}

/** What the kernels' `climb` moves Adam's two running means by, corrected for their start at zero. */
export function adamGains(step: number, meanDecay: number, squareDecay: number): number[] {
  return [meanDecay, squareDecay].map((decay) => (1 - decay) / (1 - decay ** step));
}
