import { z } from 'zod';
import { FEATURE_NAMES } from './flags/features.ts';
import { FEATURES } from './suggestions/ranking/features.ts';
import type { Weights } from './weights.ts';

const weight = z.object({ weight: z.number(), spread: z.number().positive() });

/** It ignores other fields, so a file that was fitted with more features still serves. */
function fieldsOf<Name extends string, Value extends z.ZodType>(
  names: readonly Name[],
  value: Value,
): z.ZodObject<Record<Name, Value>> {
  return z.object(Object.fromEntries(names.map((name) => [name, value])) as Record<Name, Value>);
}

/** Checks a weights file. It is apart from the weights, since zod is slow to load. */
export const weightsSchema: z.ZodType<Weights> = z.object({
  risk: fieldsOf(FEATURE_NAMES, z.number()),
  ranking: fieldsOf(FEATURES, weight),
});
