import { z } from 'zod';

/** A number past 2^53 has already lost digits, so it is refused. */
export const id = z.union([z.string().regex(/^\d+$/), z.int().transform(String)]);

export const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));

/** Canvas leaves a field out, or sends null, by version and by the caller's rights. */
export function orElse<T, Fallback>(
  schema: z.ZodType<T>,
  fallback: Fallback,
): z.ZodType<T | Fallback> {
  return schema.nullish().transform((value) => value ?? fallback);
}

export const optionalId = orElse(id, null);
export const optionalTime = orElse(time, null);
/** Always sent, so that its absence is a fault and does not mean "no date". */
export const timeOrNull = time.nullable();
export const flag = orElse(z.boolean(), false);
export const text = orElse(z.string(), '');

export function listOf<T>(schema: z.ZodType<T>): z.ZodType<T[]> {
  return orElse(z.array(schema), []);
}
