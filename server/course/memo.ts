/**
 * Makes `compute` run once for each subject, such as a course, and each choice of `options`, which
 * must be plain data. A result goes when its subject does. A promise that rejects is not kept.
 */
export function memo<Subject extends object, Options extends unknown[], Result>(
  compute: (subject: Subject, ...options: Options) => Result,
): (subject: Subject, ...options: Options) => Result {
  const bySubject = new WeakMap<Subject, Map<string, Result>>();
  return (subject, ...options) => {
    let results = bySubject.get(subject);
    if (!results) bySubject.set(subject, (results = new Map<string, Result>()));
    const key = options.length === 0 ? '' : JSON.stringify(options);
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(subject, ...options);
    results.set(key, result);
    if (result instanceof Promise) result.catch(() => results.delete(key));
    return result;
  };
}
