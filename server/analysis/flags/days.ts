/**
 * How many of `days`, which are in order, are at or before `day`. Every feature of every past sample
 * asks this, and d3's bisection, shared with other kinds of list, takes several times as long.
 */
export function countUpTo(days: number[], day: number): number {
  let low = 0;
  let high = days.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (days[middle]! <= day) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Infinity when none of `days` is at or before `day`. */
export function daysSince(days: number[], day: number): number {
  const count = countUpTo(days, day);
  return count === 0 ? Infinity : day - days[count - 1]!;
}

/** Counts weeks back from `day`, jumping over those with nothing in them. */
export function weeksWithAny(days: number[], day: number): number {
  let weeks = 0;
  for (let end = countUpTo(days, day); end > 0; weeks++) {
    const weeksBack = Math.floor((day - days[end - 1]!) / 7) + 1;
    end = Math.min(end - 1, countUpTo(days, day - 7 * weeksBack));
  }
  return weeks;
}
