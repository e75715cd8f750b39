// A form may have been open for hours. It carries the values that it was drawn with, and saves only
// what its reader changed, so that it cannot reverse what someone else has saved meanwhile.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { INCOMPLETE, parse, text } from './fields.ts';

const drawnForm = z.object({
  drawn: text.transform(jsonIn).pipe(z.record(z.string(), z.unknown(), INCOMPLETE).nullable()),
});

export interface FormChanges<Values> {
  changes: Partial<Values>;
  /** Where someone else had changed the very same value, which this form replaces. */
  replaced: (keyof Values)[];
}

/**
 * `form.drawn` is the JSON of what the form showed, `asked` is what it holds now, and `current` is
 * what is stored. A list is a set: it gains and loses only the items that the reader added or removed.
 */
export function changesIn<Values extends object>(
  form: unknown,
  asked: Partial<Values>,
  current: Values,
): FormChanges<Values> {
  const drawn = (parse(drawnForm, form).drawn ?? current) as Partial<Record<keyof Values, unknown>>;
  const result: FormChanges<Values> = { changes: {}, replaced: [] };
  for (const name of Object.keys(asked) as (keyof Values)[]) {
    const [before, mine, now] = [drawn[name], asked[name], current[name]];
    if (!(name in drawn) || isDeepStrictEqual(before, mine)) continue;
    if (Array.isArray(before) && Array.isArray(mine) && Array.isArray(now)) {
      const kept = without(now, without(before, mine));
      const added = without(without(mine, before), now);
      if (kept.length < now.length || added.length > 0)
        Object.assign(result.changes, { [name]: [...kept, ...added] });
    } else if (!isDeepStrictEqual(mine, now)) {
      Object.assign(result.changes, { [name]: mine });
      if (!isDeepStrictEqual(before, now)) result.replaced.push(name);
    }
  }
  return result;
}

function without(items: unknown[], others: unknown[]): unknown[] {
  return items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
}

function jsonIn(json: string): unknown {
  try {
    return json === '' ? null : JSON.parse(json);
  } catch {
    return undefined;
  }
}
