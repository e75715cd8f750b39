import { wasm } from '../kernels/state-topics.generated.ts';

/** The exports of kernels/state-topics.ts. */
export interface TopicKernel {
  memory: { buffer: ArrayBuffer };
  allocate(bytes: number): number;
  countWeek(week: number, sign: number): void;
  resampleWords(week: number, from: number, to: number, ownMix: boolean): void;
  resampleState(week: number): void;
  sweepWords(ownMix: boolean): void;
  sweepStates(): void;
}

type ArrayKind = typeof Int32Array | typeof Float32Array | typeof Float64Array;
type MemoryLayout = Record<string, readonly [kind: ArrayKind, length: number]>;
export type ArraysOf<L extends MemoryLayout> = { [Name in keyof L]: L[Name][0]['prototype'] };

let compiled: WebAssembly.Module | undefined;

export function createKernel(): TopicKernel {
  compiled ??= new WebAssembly.Module(wasm);
  return new WebAssembly.Instance(compiled).exports as unknown as TopicKernel;
}

export function setGlobals(kernel: TopicKernel, values: Record<string, number>): void {
  const globals = kernel as unknown as Record<string, { value: number }>;
  for (const [name, value] of Object.entries(values)) globals[name]!.value = value;
}

/** Makes zeroed arrays in the kernel's memory, and points the globals of the same names at them. */
export function layOut<L extends MemoryLayout>(kernel: TopicKernel, layout: L): ArraysOf<L> {
  // Growing the memory detaches its views, so everything is allocated before any view is made.
  const placed = Object.entries(layout).map(([name, [Kind, length]]) => {
    const address = kernel.allocate(length * Kind.BYTES_PER_ELEMENT);
    setGlobals(kernel, { [name]: address });
    return { name, Kind, address, length };
  });
  return Object.fromEntries(
    placed.map(({ name, Kind, address, length }) => [
      name,
      new Kind(kernel.memory.buffer, address, length),
    ]),
  ) as ArraysOf<L>;
}
