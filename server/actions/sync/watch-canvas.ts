import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { reportSilence } from '../../store/work.ts';

const SILENT_AFTER = 3 * SECOND;

/** What undici tells of a request, at each of its steps. */
interface RequestEvent {
  request: object;
  response?: { statusCode: number };
}

/**
 * Notes on the course when Canvas leaves `work` without a usable answer, whatever call it is in. A
 * job has its process to itself, so every request that the process makes is the job's.
 */
export async function watchingCanvas<T>(held: StoredCourse, work: () => Promise<T>): Promise<T> {
  const open = new Map<object, number | undefined>();
  let waitingSince: Time | null = null;
  const listeners = Object.entries<(event: RequestEvent) => void>({
    create({ request }) {
      open.set(request, undefined);
      waitingSince ??= Date.now();
    },
    headers: ({ request, response }) => open.set(request, response?.statusCode),
    error: ({ request }) => open.delete(request),
    trailers({ request }) {
      const isUsable = (open.get(request) ?? 500) < 500;
      open.delete(request);
      if (isUsable) waitingSince = open.size > 0 ? Date.now() : null;
    },
  }).map(
    ([step, listen]) => [`undici:request:${step}`, listen as (event: unknown) => void] as const,
  );

  let reported: Time | null = null;
  let reporting: Promise<unknown> = Promise.resolve();
  const report = (since: Time | null): void => {
    if (since === reported) return;
    reported = since;
    // A missed report is no reason to fail the work.
    reporting = reporting.then(() => reportSilence(held, since)).catch(() => undefined);
  };
  const timer = setInterval(() => {
    report(Date.now() - (waitingSince ?? Infinity) >= SILENT_AFTER ? waitingSince : null);
  }, SECOND / 2);
  for (const [channel, listen] of listeners) subscribe(channel, listen);
  try {
    return await work();
  } finally {
    for (const [channel, listen] of listeners) unsubscribe(channel, listen);
    clearInterval(timer);
    report(null);
    await reporting;
  }
}
