/** The `count` items of the greatest value, the greatest first. Of equals, the earlier wins. */
export function topOf<T>(items: readonly T[], count: number, valueOf: (item: T) => number): T[] {
  const top: T[] = [];
  const values: number[] = [];
  for (const item of items) {
    const value = valueOf(item);
    if (top.length === count && value <= values[count - 1]!) continue;
    let place = Math.min(top.length, count - 1);
    for (; place > 0 && values[place - 1]! < value; place--) {
      top[place] = top[place - 1]!;
      values[place] = values[place - 1]!;
    }
    top[place] = item;
    values[place] = value;
  }
  return top;
}
