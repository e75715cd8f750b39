import { DateTime } from 'luxon';

/** Digests go out on Mondays, so this process and all that it starts move on to the next one. */
export async function skipToMonday(): Promise<void> {
  const monday = DateTime.utc().plus({ weeks: 1 }).startOf('week').set({ hour: 20 });
  const clock = new URL('shifted-clock.js', import.meta.url).href;
  process.env.BENCH_CLOCK_SHIFT = String(monday.toMillis() - Date.now());
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --import=${clock}`;
  await import(clock);
}
