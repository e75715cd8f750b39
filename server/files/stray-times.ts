import { DAY } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import { placeOf, quoted } from './table.ts';
import type { Table } from './table.ts';
import type { Warn } from './text.ts';
import { optionalTimeReader } from './times.ts';
import type { TimeOptions } from './times.ts';

const MOST_STRAYS = 3;
const SHORTEST_GAP = 180 * DAY;
/** A forum that stays open does get posts a year or two after its course. */
const LONGEST_AFTERLIFE = 3 * 365 * DAY;

/**
 * When the course's rows start and end, with a warning of any few that lie further from the rest
 * than the rest are long, as a mistyped year does. `times` is oldest first.
 */
export function spanWithoutStrays(
  times: Float64Array,
  tables: Table[],
  options: TimeOptions,
  warn: Warn,
): { firstAt: Time; lastAt: Time } {
  const last = times.length - 1;
  const most = Math.min(MOST_STRAYS, Math.floor(times.length / 3));
  const length = Math.max(SHORTEST_GAP, times[last - most]! - times[most]!);
  let [firstAt, lastAt] = [times[0]!, times[last]!];
  for (let count = 1; count <= most; count++) {
    if (times[count]! - times[count - 1]! > length) firstAt = times[count]!;
    if (times[last - count + 1]! - times[last - count]! > length) lastAt = times[last - count]!;
  }
  if (firstAt > times[0]!)
    warn(`${describe(times[0]!, tables, options)} is long before the other rows. Check its year.`);
  if (lastAt === times[last]!) return { firstAt, lastAt };
  const isAbsurd = times[last]! - lastAt > LONGEST_AFTERLIFE;
  const end = new Date(lastAt).toISOString();
  const advice = isAbsurd
    ? `Without --as-of, Kith stops at ${end}`
    : `To leave it out, add --as-of ${end}`;
  warn(
    `${describe(times[last]!, tables, options)} is long after the other rows. Check its year. ${advice}.`,
  );
  return { firstAt, lastAt: isAbsurd ? lastAt : times[last]! };
}

function describe(time: Time, tables: Table[], options: TimeOptions): string {
  let found: string | undefined;
  for (const table of tables) {
    const name = table.has('date') ? 'date' : 'created_at';
    const timeOf = optionalTimeReader(table, name, { ...options, warn: undefined });
    table.forEach((row) => {
      if (found === undefined && timeOf(row) === time)
        found = `${placeOf(row)}: ${table.nameOf(name)} ${quoted(table.cellOf(name)(row))}`;
    });
  }
  return found ?? new Date(time).toISOString();
}
