// Forms and queries are flat: each name has no value, one, or several.
import { z } from 'zod';
import { UserError } from '../../system/user-error.ts';

export const INCOMPLETE = 'This form is incomplete. Open the page again and try once more.';

/** Every value of a name, as a group of checkboxes sends them. */
export const list = z
  .union([z.string(), z.array(z.string())])
  .optional()
  .transform((values) => [values ?? []].flat());

/** The first value, or null. */
export const optional = list.transform((values) => values[0] ?? null);

/** The first value, or ''. */
export const text = optional.transform((value) => value ?? '');

/** What someone typed, with plain line ends and no space around it. */
export const typed = text.transform(tidy);

/** Whether the name is there at all, as a ticked checkbox's is. */
export const present = list.transform((values) => values.length > 0);

export const pageNumber = text.transform((value) => Math.max(1, parseInt(value) || 1));

/** New each time that a form is drawn, so that one posted twice can be known. */
export const formKey = z.string(INCOMPLETE).regex(/^[\da-f-]{36}$/, INCOMPLETE);

export function tidy(value: string): string {
  return value.replaceAll('\r\n', '\n').trim();
}

/** Refuses with the message of the first field that is wrong. */
export function parse<Parsed>(schema: z.ZodType<Parsed>, fields: unknown): Parsed {
  const result = schema.safeParse(fields ?? {});
  if (result.success) return result.data;
  throw new UserError(result.error.issues[0]?.message ?? 'Kith could not read that form.');
}
