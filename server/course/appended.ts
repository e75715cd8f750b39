const SHORT = 8;

/**
 * The list with one more item. A first `push` makes room for seventeen, and a course has hundreds of
 * thousands of lists that stay at two or three.
 */
export function appended<Item>(list: Item[], item: Item): Item[] {
  if (list.length === 0) return [item];
  if (list.length < SHORT) return list.concat([item]);
  list.push(item);
  return list;
}
