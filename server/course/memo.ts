/**
 * Makes `compute` run once for each subject, such as a course, and each choice of `options`, which
 * must be plain data. A result goes when its subject does. A promise that rejects is not kept.
 */
export function memo<Subject extends object, Options extends unknown[], Result>(
  compute: (subject: Subject, ...options: Options) => Result,
): (subject: Subject, ...options: Options) => Result {
  // Most calls have no options, and an analysis makes millions of them.
  const plain = new WeakMap<Subject, Result>();
  const bySubject = new WeakMap<Subject, Map<string, Result>>();
  return (subject, ...options) => {
    if (options.length === 0) {
      const known = plain.get(subject);
      return known !== undefined ? known : keep(plain, subject, compute(subject, ...options));
    }
    let results = bySubject.get(subject);
    if (!results) bySubject.set(subject, (results = new Map<string, Result>()));
    const key = JSON.stringify(options);
    return results.has(key) ? results.get(key)! : keep(results, key, compute(subject, ...options));
  };
}

function keep<Key, Result>(
  results: { set(key: Key, result: Result): unknown; delete(key: Key): unknown },
  key: Key,
  result: Result,
): Result {
  results.set(key, result);
  if (result instanceof Promise) result.catch(() => results.delete(key));
  return result;
}
