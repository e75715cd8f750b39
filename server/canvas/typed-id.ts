import type { Id } from '../course/record.ts';

const LOCAL_DIGITS = 13;

/** An id as the API gives it. Canvas's addresses write one from another shard as `shard~id`. */
export function idFromTyped(typed: string): Id {
  return typed
    .trim()
    .replace(
      /^(\d+)~(\d{1,13})$/,
      (_whole, shard: string, local: string) => shard + local.padStart(LOCAL_DIGITS, '0'),
    );
}
