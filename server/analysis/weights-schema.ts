import { z } from 'zod';
import { FEATURE_NAMES } from './flags/features.ts';
import { FEATURES } from './suggestions/ranking/features.ts';
import type { Weights } from './weights.ts';

/** Checks a weights file. It is apart from the weights, since zod is slow to load. */
export const weightsSchema: z.ZodType<Weights> = z.object({
  risk: z.record(z.enum(FEATURE_NAMES), z.number()),
  ranking: z.record(
    z.enum(FEATURES),
    z.object({ weight: z.number(), spread: z.number().positive() }),
  ),
});
