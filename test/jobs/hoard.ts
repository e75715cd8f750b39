/** A task that holds about this many megabytes of heap. */
export function hoard(megabytes: number) {
  return Array.from({ length: megabytes }, () => new Array(2 ** 17).fill(0.5)).length;
}
