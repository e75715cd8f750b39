/**
 * Resolves at the first of these signals. The listeners stay: under npm, one Ctrl+C or one stop of
 * the service arrives twice, and the second must not cut the clean-up short.
 */
export function untilSignal(...signals: NodeJS.Signals[]): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of signals) process.on(signal, resolve);
  });
}
