import { z } from 'zod';
import { FEATURE_NAMES } from './flags/features.ts';
import { FEATURES } from './suggestions/ranking/features.ts';
import type { Weights } from './weights.ts';

const weight = z.object({ weight: z.number(), spread: z.number().positive() });

/** Checks a weights file. It is apart from the weights, since zod is slow to load. */
export const weightsSchema: z.ZodType<Weights> = z.object({
  risk: z.record(z.enum(FEATURE_NAMES), z.number()),
  // A file that was fitted with more features still serves.
  ranking: z.object(
    Object.fromEntries(FEATURES.map((name) => [name, weight])) as Record<
      (typeof FEATURES)[number],
      typeof weight
    >,
  ),
});
