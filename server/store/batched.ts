interface Batch<Item, Result> {
  items: Item[];
  hasStarted: boolean;
  result: Promise<Result>;
}

/**
 * Runs one query at a time for each key. Calls that come meanwhile share the next one, so a lecture
 * hall that launches at once makes few round trips. No call gets a query that began before it.
 */
export function batched<Item, Result>(
  query: (key: string, items: Item[]) => Promise<Result>,
): (key: string, items?: Item[]) => Promise<Result> {
  const latest = new Map<string, Batch<Item, Result>>();
  return (key, items = []) => {
    const ahead = latest.get(key);
    if (ahead && !ahead.hasStarted) {
      for (const item of items) ahead.items.push(item);
      return ahead.result;
    }
    const batch: Batch<Item, Result> = {
      items: [...items],
      hasStarted: false,
      result: Promise.allSettled([ahead?.result])
        .then(() => {
          batch.hasStarted = true;
          return query(key, batch.items);
        })
        .finally(() => latest.get(key) === batch && latest.delete(key)),
    };
    latest.set(key, batch);
    return batch.result;
  };
}
